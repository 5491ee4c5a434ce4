// Writing files in the format that their extension names.
#include <parallax/calibration.hpp>
#include <parallax/io.hpp>

#include "io/codecs.hpp"
#include "io/file.hpp"
#include "io/kitti.hpp"
#include "io/samples.hpp"
#include "os/platform.hpp"

#include <vector>

namespace parallax::io {
namespace {

namespace fs = std::filesystem;

struct OutputFormat {
    std::string_view extension;
    std::string (*encode)(const Image&);
    /// What a picture in it can have.
    bool integers = false, floats = false, alpha = false;
};

constexpr OutputFormat exr{".exr", encode_exr, false, true, true};
constexpr OutputFormat flo{".flo", encode_flo};
constexpr OutputFormat npy{".npy", encode_npy};
constexpr OutputFormat pfm{".pfm", encode_pfm, false, true};
constexpr OutputFormat png{".png", encode_png, true, false, true};
constexpr OutputFormat ppm{".ppm", encode_ppm, true};
constexpr OutputFormat tif{".tif", encode_tiff, true, true, true};
constexpr OutputFormat tiff{".tiff", encode_tiff, true, true, true};

OutputFormat choose(const fs::path& path, std::string_view content,
                    const std::vector<OutputFormat>& formats) {
    const std::string extension = extension_of(path);
    if (os::names_null_device(path.string()))
        return formats.front();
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
        return choose(path, "flow", {flo, png, npy, {exr.extension, encode_exr_flow}});
    case Content::disparity:
        return choose(path, "disparity", {pfm, png, npy});
    case Content::confidence:
        return choose(path, "confidence", {pfm, png, npy});
    case Content::depth:
        return choose(path, "depth", {pfm, png, npy});
    case Content::cloud:
        return choose(path, "a point cloud", {{".ply", nullptr}});
    default:
        return choose(path, "a picture", {png, ppm, tif, tiff, exr, pfm});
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

Image as_floats(const Image& picture) {
    Image floats(picture.size(), picture.channels(), SampleType::f32);
    with_samples(picture, [&](auto samples) {
        std::ranges::transform(
            samples, floats.samples<float>().begin(),
            [white = nominal_white(picture.type())](float value) { return value / white; });
    });
    return floats;
}

} // namespace

void check_output(const fs::path& path, Content content) {
    if (content != Content::text)
        format_of(path, content);
    check_writable(path);
}

PictureFormat picture_format(const fs::path& path) {
    const OutputFormat format = format_of(path, Content::picture);
    return {format.integers, format.floats, format.alpha};
}

void write_picture(const fs::path& path, const Image& picture) {
    if (picture.channels() == 4)
        return write_picture_with_alpha(path, without_alpha(picture));
    write_picture_with_alpha(path, picture);
}

void write_picture_with_alpha(const fs::path& path, const Image& picture) {
    require_picture(picture, "a picture to write");
    const OutputFormat format = format_of(path, Content::picture);
    const bool floats = picture.type() == SampleType::f32;
    if (floats && !format.floats)
        refuse("a picture in ", format.extension, " must be 8- or 16-bit; floats go to .exr, .tif or .pfm");
    if (picture.channels() == 4 && !format.alpha)
        refuse("a picture in ", format.extension, " has no alpha; that goes to .png, .tif or .exr");
    write_whole(path, floats || format.integers ? format.encode(picture) : format.encode(as_floats(picture)));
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

std::size_t write_depth(const fs::path& path, const Image& depth, double millimetres_per_unit) {
    require_floats(depth, 1, "depth");
    require_range("the millimetres per unit", millimetres_per_unit, 1e-6, 1e9);
    // KITTI's disparity has the same layout.
    return write_values(path, Content::depth, depth, [&](const Image& values) {
        return quantise_disparity(values, static_cast<float>(millimetres_per_unit));
    });
}

void write_cloud(const fs::path& path, std::span<const CloudPoint> points) {
    format_of(path, Content::cloud);
    std::string file = concat("ply\nformat binary_little_endian 1.0\nelement vertex ", points.size(),
                              "\nproperty float x\nproperty float y\nproperty float z\n"
                              "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n");
    char* position = extend(file, points.size() * (3 * sizeof(float) + 3));
    for (const CloudPoint& point : points) {
        for (const float coordinate : point.position)
            position = store(position, coordinate);
        position = std::ranges::copy(point.colour, position).out;
    }
    write_whole(path, file);
}

void write_text(const fs::path& path, std::string_view text) {
    write_whole(path, text);
}

} // namespace parallax::io
