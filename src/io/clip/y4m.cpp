#include "io/clip/y4m.hpp"

#include "core/arithmetic.hpp"
#include "core/yuv.hpp"
#include "io/codecs.hpp"
#include "io/samples.hpp"

#include <charconv>

namespace parallax::io {
namespace {

int header_number(std::string_view text) {
    int value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || value < 0)
        malformed("its header has '", text.substr(0, 20), "' where a number belongs");
    return value;
}

/// 0:0 means unknown.
Ratio header_ratio(std::string_view text, Ratio if_unknown) {
    const std::size_t colon = text.find(':');
    const Ratio ratio{header_number(text.substr(0, colon)), header_number(text.substr(colon + 1))};
    if (colon == std::string_view::npos)
        malformed("its header has '", text, "' where a ratio belongs");
    return ratio.numerator > 0 && ratio.denominator > 0 ? ratio : if_unknown;
}

void parse_sampling(std::string_view name, Y4mHeader& header) {
    struct Sampling {
        std::string_view prefix;
        int planes, shift_x, shift_y;
    };
    constexpr std::array<Sampling, 6> samplings{{{"mono", 1, 0, 0},
                                                 {"444alpha", 4, 0, 0},
                                                 {"444", 3, 0, 0},
                                                 {"422", 3, 1, 0},
                                                 {"420", 3, 1, 1},
                                                 {"411", 3, 2, 0}}};
    for (const auto& [prefix, planes, shift_x, shift_y] : samplings) {
        if (!name.starts_with(prefix))
            continue;
        std::string_view depth = name.substr(prefix.size());
        if (depth.empty() || depth == "jpeg" || depth == "mpeg2" || depth == "paldv")
            depth = "8";
        header.bits = header_number(depth.substr(depth.starts_with('p') ? 1 : 0));
        require_range("the bits of a sample", header.bits, 8, 16);
        header.planes = planes;
        header.chroma_shift_x = shift_x;
        header.chroma_shift_y = shift_y;
        return;
    }
    malformed("its sampling, '", name.substr(0, 20), "', is not 420, 422, 444, 411 or mono");
}

YuvFormat::Matrix matrix_of(const VideoFormat& format) {
    return format.matrix == VideoFormat::Matrix::bt709    ? YuvFormat::Matrix::bt709
           : format.matrix == VideoFormat::Matrix::bt2020 ? YuvFormat::Matrix::bt2020
                                                          : YuvFormat::Matrix::bt601;
}

YuvLevels levels_of(const Y4mHeader& header) {
    return {matrix_of(header.format), header.full_range, header.bits};
}

/// Clamping the integer lets the loops be vectorised.
template <class T>
T to_level(float value) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): what is negative becomes 0 anyway
    return static_cast<T>(std::clamp<int>(static_cast<int>(value + 0.5F), 0, std::numeric_limits<T>::max()));
}

template <class T>
void decode_planes(const Y4mHeader& header, std::string_view planes, Image& image) {
    const YuvLevels c = levels_of(header);
    const float luma_gain = nominal_white(image.type()) / c.luma_range;
    const float chroma_gain = 2 * nominal_white(image.type()) / c.chroma_range;
    const auto stored = [planes](std::size_t index) {
        return static_cast<float>(load<T>(planes, index * sizeof(T)));
    };
    const std::size_t area = header.size.area();
    T* target = image.samples<T>().data();
    if (image.channels() == 1) {
        for (std::size_t i = 0; i < area; ++i)
            target[i] = to_level<T>((stored(i) - c.black) * luma_gain);
        return;
    }
    // Chroma is repeated here and averaged on the way out, so that a frame that passes through is unchanged.
    const std::size_t width = header.size.width;
    const Size chroma = header.chroma_size();
    std::vector<float> tints(3 * width);
    for (int y = 0; y < header.size.height; ++y, target += 3 * width) {
        const std::size_t row = area + static_cast<std::size_t>(y >> header.chroma_shift_y) * chroma.width;
        for (std::size_t x = 0; x < width; ++x) {
            const std::size_t at = row + (x >> header.chroma_shift_x);
            const float luma = (stored(y * width + x) - c.black) * luma_gain;
            const float blue = (stored(at) - c.neutral) * (chroma_gain * (1 - c.blue));
            const float red = (stored(at + chroma.area()) - c.neutral) * (chroma_gain * (1 - c.red));
            tints[3 * x] = luma + red;
            tints[3 * x + 1] = luma - red * (c.red / c.green()) - blue * (c.blue / c.green());
            tints[3 * x + 2] = luma + blue;
        }
        std::ranges::transform(tints, target, [](float value) { return to_level<T>(value); });
    }
}

/// One row as luma, and as blue and red less luma, all with white at 1.
struct LumaRow {
    explicit LumaRow(std::size_t width) : luma(width), blue(width), red(width) {}

    /// The channels are a constant, so that the loop can be vectorised.
    template <int channels, class T>
    void fill(const T* pixels, const YuvLevels c, float scale) {
        constexpr int step = channels == 1 ? 0 : 1;
        for (std::size_t x = 0; x < luma.size(); ++x, pixels += channels) {
            luma[x] = scale * (c.red * pixels[0] + c.green() * pixels[step] + c.blue * pixels[2 * step]);
            blue[x] = scale * pixels[2 * step] - luma[x];
            red[x] = scale * pixels[0] - luma[x];
        }
    }

    std::vector<float> luma, blue, red;
};

char* store_levels(std::span<const float> values, float gain, float offset, char* target) {
    return std::transform(values.begin(), values.end(), target, [=](float value) {
        return static_cast<char>(to_level<std::uint8_t>(offset + gain * value));
    });
}

/// The means of 2x2 blocks, written over the start of `upper`. An odd row's last block is half as wide.
std::span<const float> halved(std::vector<float>& upper, const std::vector<float>& lower) {
    const std::size_t count = (upper.size() + 1) / 2;
    for (std::size_t x = 0; x < count; ++x) {
        const std::size_t right = std::min(2 * x + 1, upper.size() - 1);
        upper[x] = (upper[2 * x] + upper[right] + lower[2 * x] + lower[right]) / 4;
    }
    return {upper.data(), count};
}

template <class T>
void encode_planes(const Y4mHeader& header, const Image& picture, std::span<const T> samples, char* y_plane) {
    const YuvLevels c = levels_of(header);
    const std::size_t width = header.size.width;
    const auto fill = picture.channels() == 1   ? &LumaRow::fill<1, T>
                      : picture.channels() == 3 ? &LumaRow::fill<3, T>
                                                : &LumaRow::fill<4, T>;
    char* u_plane = y_plane + header.size.area();
    char* v_plane = u_plane + header.chroma_size().area();
    const auto convert = [&](LumaRow& row, int y) {
        (row.*fill)(&samples[y * width * picture.channels()], c, 1 / nominal_white(picture.type()));
        store_levels(row.luma, c.luma_range, c.black, y_plane + y * width);
    };
    const bool full = header.format.full_chroma;
    LumaRow upper(width);
    LumaRow lower(width);
    for (int y = 0; y < header.size.height; y += full ? 1 : 2) {
        convert(upper, y);
        if (!full)
            convert(lower, std::min(y + 1, header.size.height - 1));
        u_plane = store_levels(full ? upper.blue : halved(upper.blue, lower.blue),
                               c.chroma_range / (2 * (1 - c.blue)), c.neutral, u_plane);
        v_plane = store_levels(full ? upper.red : halved(upper.red, lower.red),
                               c.chroma_range / (2 * (1 - c.red)), c.neutral, v_plane);
    }
}

} // namespace

Size Y4mHeader::chroma_size() const {
    return {ceil_div(size.width, 1 << chroma_shift_x), ceil_div(size.height, 1 << chroma_shift_y)};
}

std::size_t Y4mHeader::frame_bytes() const {
    return (size.area() + (planes - 1) * chroma_size().area()) * (bits > 8 ? 2 : 1);
}

Y4mHeader parse_y4m_header(std::string_view line) {
    if (!line.starts_with(y4m_signature))
        malformed("it does not begin with ", y4m_signature);
    Y4mHeader header;
    std::optional<bool> full_range;
    for (std::size_t end = y4m_signature.size(); end + 1 < line.size();) {
        const std::size_t start = end + 1;
        end = std::min(line.find(' ', start), line.size());
        const std::string_view word = line.substr(start, end - start);
        if (word.starts_with('W'))
            header.size.width = header_number(word.substr(1));
        else if (word.starts_with('H'))
            header.size.height = header_number(word.substr(1));
        else if (word.starts_with('F'))
            header.format.frame_rate = header_ratio(word.substr(1), VideoFormat().frame_rate);
        else if (word.starts_with('A'))
            header.format.pixel_aspect = header_ratio(word.substr(1), {});
        else if (word.starts_with('C'))
            parse_sampling(word.substr(1), header);
        else if (word.starts_with("XCOLORRANGE="))
            full_range = word.ends_with("=FULL");
    }
    checked_size(header.size.width, header.size.height);
    header.full_range = full_range.value_or(header.planes == 1);
    header.format.matrix = VideoFormat::Matrix::unstated;
    header.format.full_chroma = header.planes > 1 && header.chroma_shift_y == 0;
    return header;
}

std::size_t Y4mHeader::bytes_needed(ClipReader::Colour colour) const {
    return colour == ClipReader::Colour::not_needed ? size.area() * (bits > 8 ? 2 : 1) : frame_bytes();
}

FrameView view_y4m_frame(const Y4mHeader& header, const char* planes, ClipReader::Colour colour) {
    const bool grey = header.planes == 1 || colour == ClipReader::Colour::not_needed;
    return {
        .data = planes,
        .size = header.size,
        .layout = PixelLayout::yuv,
        .format = header.bits > 8 ? SampleFormat::u16 : SampleFormat::u8,
        .yuv = {.matrix = matrix_of(header.format),
                .full_range = header.full_range,
                .bits = header.bits,
                .subsampling = grey ? Size() : Size{1 << header.chroma_shift_x, 1 << header.chroma_shift_y}}};
}

Image decode_y4m_frame(const Y4mHeader& header, std::string_view planes, ClipReader::Colour colour) {
    const bool grey = header.planes == 1 || colour == ClipReader::Colour::not_needed;
    Image image(header.size, grey ? 1 : 3, header.bits > 8 ? SampleType::u16 : SampleType::u8);
    if (header.bits > 8)
        decode_planes<std::uint16_t>(header, planes, image);
    else
        decode_planes<std::uint8_t>(header, planes, image);
    return image;
}

Y4mHeader make_y4m_header(Size size, const VideoFormat& format) {
    const int shift = format.full_chroma ? 0 : 1;
    return {.size = size, .format = format, .chroma_shift_x = shift, .chroma_shift_y = shift};
}

std::string encode_y4m_header(const Y4mHeader& header) {
    const Ratio rate = header.format.frame_rate;
    const Ratio aspect = header.format.pixel_aspect;
    return concat(y4m_signature, " W", header.size.width, " H", header.size.height, " F", rate.numerator, ':',
                  rate.denominator, " Ip A", aspect.numerator, ':', aspect.denominator,
                  header.format.full_chroma ? " C444" : " C420jpeg", " XCOLORRANGE=LIMITED\n");
}

std::string encode_y4m_frame(const Y4mHeader& header, const Image& picture) {
    std::string frame = "FRAME\n";
    char* const planes = extend(frame, header.frame_bytes());
    with_samples(picture, [&](auto samples) { encode_planes(header, picture, samples, planes); });
    return frame;
}

} // namespace parallax::io
