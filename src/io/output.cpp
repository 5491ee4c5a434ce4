// Writing files in the format that their extension names.
#include <parallax/io.hpp>

#include "io/codecs.hpp"
#include "io/file.hpp"
#include "io/kitti.hpp"
#include "io/samples.hpp"

#include <vector>

namespace parallax::io {
namespace {

namespace fs = std::filesystem;

struct OutputFormat {
    std::string_view extension;
    std::string (*encode)(const Image&);
};

constexpr OutputFormat flo{".flo", encode_flo};
constexpr OutputFormat npy{".npy", encode_npy};
constexpr OutputFormat pfm{".pfm", encode_pfm};
constexpr OutputFormat png{".png", encode_png};
constexpr OutputFormat ppm{".ppm", encode_ppm};

OutputFormat choose(const fs::path& path, std::string_view content,
                    const std::vector<OutputFormat>& formats) {
    std::string extension = path.extension().string();
    for (char& letter : extension)
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    std::string choices;
    for (const OutputFormat& format : formats) {
        if (format.extension == extension)
            return format;
        choices += concat(choices.empty()              ? ""
                          : &format == &formats.back() ? " or "
                                                       : ", ",
                          format.extension);
    }
    fail_file(path, "the extension for ", content, " must be ", choices);
}

OutputFormat format_of(const fs::path& path, Content content) {
    switch (content) {
    case Content::flow:
        return choose(path, "flow", {flo, png, npy});
    case Content::disparity:
        return choose(path, "disparity", {pfm, png, npy});
    case Content::confidence:
        return choose(path, "confidence", {pfm, png, npy});
    default:
        return choose(path, "a picture", {png, ppm});
    }
}

/// Floats as they are, or through `quantise` into a PNG.
template <class Quantise>
std::size_t write_values(const fs::path& path, Content content, const Image& values, Quantise quantise) {
    const OutputFormat format = format_of(path, content);
    if (format.extension != png.extension) {
        write_whole(path, format.encode(values));
        return 0;
    }
    const Quantised quantised = quantise(values);
    write_whole(path, format.encode(quantised.picture));
    return quantised.out_of_range;
}

} // namespace

void check_output(const fs::path& path, Content content) {
    if (content != Content::text)
        format_of(path, content);
    check_writable(path);
}

void write_picture(const fs::path& path, const Image& picture) {
    if (picture.type() == SampleType::f32 || (picture.channels() != 1 && picture.channels() != 3))
        refuse("a picture to write must be 8- or 16-bit grey or RGB");
    write_whole(path, format_of(path, Content::picture).encode(picture));
}

std::size_t write_flow(const fs::path& path, const Image& flow) {
    require_floats(flow, 2, "flow");
    return write_values(path, Content::flow, flow, quantise_flow);
}

std::size_t write_disparity(const fs::path& path, const Image& disparity, float scale) {
    require_floats(disparity, 1, "disparity");
    require_scale(scale);
    return write_values(path, Content::disparity, disparity,
                        [&](const Image& values) { return quantise_disparity(values, scale); });
}

void write_confidence(const fs::path& path, const Image& confidence) {
    require_floats(confidence, 1, "confidence");
    write_values(path, Content::confidence, confidence, [](const Image& values) {
        Image grey(values.size(), 1, SampleType::u8);
        std::ranges::transform(values.samples<float>(), grey.samples<std::uint8_t>().begin(), to_byte);
        return Quantised{std::move(grey)};
    });
}

void write_text(const fs::path& path, std::string_view text) {
    write_whole(path, text);
}

} // namespace parallax::io
