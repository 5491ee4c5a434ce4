#include "io/clip/planes.hpp"

#include "io/samples.hpp"

#include <vector>

namespace parallax::io {
namespace {

YuvLevels levels_of(const Planes& planes) {
    return {planes.yuv.matrix, planes.yuv.full_range, planes.yuv.bits};
}

/// Clamping the integer lets the loops be vectorised.
template <class T>
T to_level(float value) {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): what is negative becomes 0 anyway
    return static_cast<T>(std::clamp<int>(static_cast<int>(value + 0.5F), 0, std::numeric_limits<T>::max()));
}

template <class T>
void decode_planes(const Planes& planes, std::string_view bytes, Image& image) {
    const YuvLevels c = levels_of(planes);
    const float luma_gain = nominal_white(image.type()) / c.luma_range;
    const float chroma_gain = 2 * nominal_white(image.type()) / c.chroma_range;
    const auto stored = [bytes](std::size_t index) {
        return static_cast<float>(load<T>(bytes, index * sizeof(T)));
    };
    const std::size_t area = planes.size.area();
    T* target = image.samples<T>().data();
    if (image.channels() == 1) {
        for (std::size_t i = 0; i < area; ++i)
            target[i] = to_level<T>((stored(i) - c.black) * luma_gain);
        return;
    }
    // Chroma is repeated here and averaged on the way out, so that a frame that passes through is unchanged.
    const std::size_t width = planes.size.width;
    const Size shared = planes.yuv.subsampling;
    const int shift = std::countr_zero(static_cast<unsigned>(shared.width));
    const Size chroma = chroma_size(planes.size, shared);
    std::vector<float> tints(3 * width);
    for (int y = 0; y < planes.size.height; ++y, target += 3 * width) {
        const std::size_t row = area + static_cast<std::size_t>(y / shared.height) * chroma.width;
        for (std::size_t x = 0; x < width; ++x) {
            const std::size_t at = row + (x >> shift);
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

char* store_levels(std::span<const float> values, float gain, float offset, int bits, char* target) {
    if (bits == 8)
        return std::transform(values.begin(), values.end(), target, [=](float value) {
            return static_cast<char>(to_level<std::uint8_t>(offset + gain * value));
        });
    const auto top = static_cast<float>((1 << bits) - 1);
    for (const float value : values)
        target = store(target, to_level<std::uint16_t>(std::min(offset + gain * value, top)));
    return target;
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
void encode_planes(const Planes& planes, const Image& picture, std::span<const T> samples, char* y_plane) {
    const YuvLevels c = levels_of(planes);
    const std::size_t width = planes.size.width;
    const auto fill = picture.channels() == 1   ? &LumaRow::fill<1, T>
                      : picture.channels() == 3 ? &LumaRow::fill<3, T>
                                                : &LumaRow::fill<4, T>;
    const int bits = planes.yuv.bits;
    const Size shared = planes.yuv.subsampling;
    char* u_plane = y_plane + planes.size.area() * planes.sample_bytes();
    char* v_plane = u_plane + chroma_size(planes.size, shared).area() * planes.sample_bytes();
    LumaRow upper(width);
    LumaRow lower(width);
    for (int y = 0; y < planes.size.height; y += shared.height) {
        const auto convert = [&](LumaRow& row, int number) {
            (row.*fill)(&samples[number * width * picture.channels()], c, 1 / nominal_white(picture.type()));
            y_plane = store_levels(row.luma, c.luma_range, c.black, bits, y_plane);
        };
        const bool has_lower = shared.height == 2 && y + 1 < planes.size.height;
        convert(upper, y);
        if (has_lower)
            convert(lower, y + 1);
        const LumaRow& last = has_lower ? lower : upper;
        u_plane = store_levels(shared.width == 1 ? upper.blue : halved(upper.blue, last.blue),
                               c.chroma_range / (2 * (1 - c.blue)), c.neutral, bits, u_plane);
        v_plane = store_levels(shared.width == 1 ? upper.red : halved(upper.red, last.red),
                               c.chroma_range / (2 * (1 - c.red)), c.neutral, bits, v_plane);
    }
}

} // namespace

YuvFormat::Matrix matrix_of(VideoFormat::Matrix matrix) {
    switch (matrix) {
    case VideoFormat::Matrix::bt709:
        return YuvFormat::Matrix::bt709;
    case VideoFormat::Matrix::bt2020:
        return YuvFormat::Matrix::bt2020;
    case VideoFormat::Matrix::smpte240m:
        return YuvFormat::Matrix::smpte240m;
    case VideoFormat::Matrix::fcc:
        return YuvFormat::Matrix::fcc;
    default:
        return YuvFormat::Matrix::bt601;
    }
}

Size subsampling_of(const VideoFormat& format) {
    return !format.full_chroma ? Size{2, 2} : format.half_width_chroma ? Size{2, 1} : Size{1, 1};
}

void Planes::describe(VideoFormat& format) const {
    const bool has_chroma = yuv.subsampling != Size();
    format.bits = yuv.bits;
    // Grey is at full range by custom, and not by choice.
    format.full_range = has_chroma && yuv.full_range;
    format.full_chroma = yuv.subsampling.height == 1;
    format.half_width_chroma = format.full_chroma && yuv.subsampling.width > 1;
}

Planes Planes::needed_for(ClipReader::Colour colour) const {
    Planes needed = *this;
    if (colour == ClipReader::Colour::not_needed)
        needed.yuv.subsampling = {};
    return needed;
}

FrameView Planes::view(const char* samples) const {
    return {.data = samples,
            .size = size,
            .layout = PixelLayout::yuv,
            .format = yuv.bits > 8 ? SampleFormat::u16 : SampleFormat::u8,
            .yuv = yuv};
}

Image Planes::decode(const char* samples) const {
    Image image(size, yuv.subsampling == Size() ? 1 : 3, yuv.bits > 8 ? SampleType::u16 : SampleType::u8);
    (yuv.bits > 8 ? decode_planes<std::uint16_t> : decode_planes<std::uint8_t>)(*this, {samples, bytes()},
                                                                                image);
    return image;
}

std::string Planes::encode(const Image& picture) const {
    std::string planes(bytes(), '\0');
    with_samples(picture, [&](auto samples) { encode_planes(*this, picture, samples, planes.data()); });
    return planes;
}

} // namespace parallax::io
