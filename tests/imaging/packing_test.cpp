// From frames of every layout to textures, and from textures to samples, against plain references.
#include "imaging/pack.hpp"
#include "imaging/unpack.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"
#include "support/plane.hpp"

#include <glm/gtc/packing.hpp>

#include <cstring>
#include <random>

namespace parallax::test {
namespace {

using imaging::Chroma;

constexpr Size size{37, 23};

template <class T>
T load(const std::byte* address) {
    T value{};
    std::memcpy(&value, address, sizeof(T));
    return value;
}

double sample_at(const std::byte* address, SampleFormat format) {
    switch (format) {
    case SampleFormat::u8:
        return load<std::uint8_t>(address);
    case SampleFormat::u16:
        return load<std::uint16_t>(address);
    case SampleFormat::f16:
        return glm::unpackHalf1x16(load<std::uint16_t>(address));
    case SampleFormat::f32:
        return load<float>(address);
    default:
        return load<double>(address);
    }
}

/// As floats of any width, at any address, they are finite and under 2.
std::vector<std::byte> random_bytes(std::size_t count, unsigned mask = 0x3b) {
    std::minstd_rand generator;
    std::vector<std::byte> bytes(count);
    std::ranges::generate(
        bytes, [&] { return static_cast<std::byte>((generator() >> 8 & mask) | (mask == 0x3b ? 0x20 : 0)); });
    return bytes;
}

/// With storage blocks so small that a frame takes several bands.
class SmallBlocks {
public:
    SmallBlocks() { context_.capabilities.max_storage_block_bytes = 16384; }
    SmallBlocks(const SmallBlocks&) = delete;
    SmallBlocks& operator=(const SmallBlocks&) = delete;
    ~SmallBlocks() { context_.capabilities.max_storage_block_bytes = usual_; }

    gpu::Dispatcher run() { return {context_, pool_, {"test"}}; }

    imaging::Picture unpack(const FrameView& view, Chroma chroma = Chroma::wanted) {
        const imaging::HostCopy copy(imaging::layout_of(view, chroma));
        std::vector<std::byte> bytes(copy.bytes() + 4);
        copy.run(context_.copy_threads, bytes.data());
        const gl::Buffer buffer(bytes.size(), 0, bytes.data());
        gpu::Dispatcher gpu = run();
        return imaging::unpack(gpu, buffer.ref(), copy.layout());
    }

private:
    gpu::Context& context_ = *gpu::Context::of(device());
    std::size_t usual_ = context_.capabilities.max_storage_block_bytes;
    gpu::Pool pool_;
};

template <class Expected>
double largest_error(const imaging::Picture& picture, Expected expected) {
    const auto actual = to_plane<glm::vec4>(picture.texture);
    double largest = 0;
    for (int y = 0; y < actual.size.height; ++y)
        for (int x = 0; x < actual.size.width; ++x)
            for (int channel = 0; channel < picture.channels; ++channel)
                largest = std::max(largest, std::abs(actual({x, y})[channel] - expected(x, y, channel)));
    return largest;
}

TEST_CASE("frames of any format and strides are unpacked") {
    using enum SampleFormat;
    const SampleFormat format = GENERATE(u8, u16, f16, f32, f64);
    const PixelLayout layout = GENERATE(PixelLayout::grey, PixelLayout::rgb, PixelLayout::bgra);
    const auto sample = static_cast<std::ptrdiff_t>(bytes_of(format));
    const std::ptrdiff_t pixel = imaging::channels_of(layout) * sample;
    const std::ptrdiff_t plane = sample * size.width * size.height;
    // Tight, padded off alignment, flipped both ways, planar, transposed, and repeated.
    const std::array<ByteStrides, 6> all_strides{{{size.width * pixel, pixel, sample},
                                                  {size.width * pixel + 3, pixel, sample},
                                                  {-size.width * pixel, -pixel, -sample},
                                                  {size.width * sample, sample, plane},
                                                  {pixel, size.height * pixel, sample},
                                                  {0, 2 * pixel, 0}}};
    const std::vector<std::byte> memory = random_bytes(10 * plane);
    const std::byte* const origin = memory.data() + 5 * plane + 1;
    SmallBlocks gpu;
    for (const ByteStrides& strides : all_strides) {
        INFO(*strides.row << ' ' << *strides.pixel << ' ' << *strides.channel);
        CHECK(largest_error(gpu.unpack({origin, size, layout, format, strides}), [&](int x, int y,
                                                                                     int channel) {
                  const int stored = imaging::is_blue_first(layout) ? 2 - channel : channel;
                  return sample_at(origin + y * *strides.row + x * *strides.pixel + stored * *strides.channel,
                                   format) /
                         imaging::nominal_range(format).white;
              }) < 1e-7);
    }
}

TEST_CASE("YUV is unpacked by its matrix, range, depth and subsampling") {
    using Matrix = YuvFormat::Matrix;
    struct Case {
        PixelLayout layout;
        YuvFormat yuv;
        double red, blue;
    };
    const auto [layout, yuv, red, blue] =
        GENERATE(Case{PixelLayout::nv12, {.bits = 8}, 0.299, 0.114},
                 Case{PixelLayout::nv12, {Matrix::bt2020, false, 10}, 0.2627, 0.0593},
                 Case{PixelLayout::yuv, {Matrix::bt709, true, 8, {4, 1}}, 0.2126, 0.0722},
                 Case{PixelLayout::yuv, {Matrix::bt709, false, 12, {1, 1}}, 0.2126, 0.0722},
                 Case{PixelLayout::yuv, {Matrix::bt601, true, 16}, 0.299, 0.114});
    const Size frame{138, 73};
    const bool interleaved = layout == PixelLayout::nv12;
    const SampleFormat format = yuv.bits > 8 ? SampleFormat::u16 : SampleFormat::u8;
    const Size chroma{(frame.width - 1) / yuv.subsampling.width + 1,
                      (frame.height - 1) / yuv.subsampling.height + 1};
    const std::vector<std::byte> memory = random_bytes(6 * frame.area(), yuv.bits == 12 ? 0x0f : 0xff);
    const auto expected = [&, yuv = yuv, red = red, blue = blue](int x, int y, int channel) {
        const double step = 1 << (yuv.bits - 8);
        const auto level = [&](std::size_t index) {
            return sample_at(&memory.at(index * bytes_of(format)), format) /
                   (interleaved && yuv.bits == 10 ? 64 : 1);
        };
        const std::size_t shared = y / yuv.subsampling.height * chroma.width + x / yuv.subsampling.width;
        const std::size_t u = frame.area() + (interleaved ? 2 : 1) * shared;
        const auto difference = [&](std::size_t index) {
            return (level(index) - 128 * step) / (yuv.full_range ? 256 * step - 1 : 224 * step);
        };
        const double stored = level(y * frame.width + x);
        const double luma = yuv.full_range ? stored / (256 * step - 1) : (stored / step - 16) / 219;
        const double r = luma + 2 * (1 - red) * difference(u + (interleaved ? 1 : chroma.area()));
        const double b = luma + 2 * (1 - blue) * difference(u);
        return std::clamp(std::array{r, (luma - red * r - blue * b) / (1 - red - blue), b, luma}.at(channel),
                          0.0, 1.0);
    };
    const double half_a_level = 0.52 / imaging::nominal_range(format).white;
    const FrameView view{
        .data = memory.data(), .size = frame, .layout = layout, .format = format, .yuv = yuv};
    SmallBlocks gpu;
    CHECK(largest_error(gpu.unpack(view), expected) < half_a_level);
    CHECK(largest_error(gpu.unpack(view, Chroma::not_needed),
                        [&](int x, int y, int) { return expected(x, y, 3); }) < half_a_level);
    CHECK(largest_error(gpu.unpack(side_by_side(view).second), [&](int x, int y, int channel) {
              return expected(x + 69, y, channel);
          }) < half_a_level);
    FrameView seventy_rows = side_by_side(view).first;
    seventy_rows.size.height = 70;
    CHECK(largest_error(gpu.unpack(top_bottom(seventy_rows).second), [&](int x, int y, int channel) {
              return expected(x, y + 35, channel);
          }) < half_a_level);
}

TEST_CASE("views that make no sense are refused") {
    const std::byte byte{};
    const auto refusal = [](const FrameView& view) { return imaging::layout_of(view, Chroma::wanted); };
    CHECK_THROWS_WITH(refusal({&byte, {0, 4}}), mentions("0x4"));
    CHECK_THROWS_WITH(refusal({.data = &byte, .size = size, .range = ValueRange{1, 1}}), mentions("rise"));
    CHECK_THROWS_WITH(refusal({&byte, size, PixelLayout::nv12, SampleFormat::f32}), mentions("u8 or u16"));
    CHECK_THROWS_WITH(refusal({.data = &byte, .size = size, .layout = PixelLayout::yuv, .yuv = {.bits = 10}}),
                      mentions("bits"));
    CHECK_THROWS_WITH(refusal({&byte, size, PixelLayout::yuv, SampleFormat::u16}), mentions("how many bits"));
    CHECK_THROWS_WITH(side_by_side({&byte, size}), mentions("odd"));
}

TEST_CASE("samples are picked and stretched as the frame had them") {
    const std::vector<std::byte> memory = random_bytes(6 * size.area(), 0x0f);
    const auto stored = [&](std::size_t index) {
        return sample_at(&memory.at(2 * index), SampleFormat::u16);
    };
    SmallBlocks blocks;
    const imaging::Picture picture =
        blocks.unpack({memory.data(), size, PixelLayout::rgb, SampleFormat::u16});
    std::vector<float> picked(imaging::picked_count(picture));
    const gl::Buffer target(picked.size() * sizeof(float));
    gpu::Dispatcher gpu = blocks.run();
    imaging::pick_samples(gpu, picture, target.ref());
    glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    glGetNamedBufferSubData(target.ref().id, 0, static_cast<GLsizeiptr>(target.bytes()), picked.data());
    std::size_t index = 0;
    CHECK(std::ranges::all_of(picked, [&](float sample) { return sample == stored(index++); }));
    CHECK(index == 3 * size.area());
    CHECK(largest_error(imaging::stretch(gpu, picture, {100, 3000}, SampleFormat::f32),
                        [&](int x, int y, int channel) {
                            return (stored((y * size.width + x) * 3 + channel) - 100) / 2900;
                        }) < 1e-6);
}

TEST_CASE("textures are packed in any format and order") {
    using enum SampleFormat;
    const SampleFormat format = GENERATE(u8, u16, f16, f32, f64);
    const int channels = GENERATE(1, 2, 3, 4);
    const imaging::Packing packing{channels, format, channels % 2 == 0, channels == 3, {10, 200}};
    const Plane<glm::vec4> source(
        size, [](glm::ivec2 p) { return glm::fract(glm::vec4(p.x, p.y, p.x + p.y, p.x * p.y) / 41.0F); });
    const gl::Texture texture = to_texture(source);
    std::vector<std::byte> packed(packing.bytes(size));
    const gl::Buffer target(packed.size());
    SmallBlocks blocks;
    {
        gpu::Dispatcher gpu = blocks.run();
        imaging::pack(gpu, texture.ref(), packing, target.ref());
    }
    glGetNamedBufferSubData(target.ref().id, 0, static_cast<GLsizeiptr>(packed.size()), packed.data());
    double largest = 0;
    for (std::size_t pixel = 0; pixel < size.area(); ++pixel)
        for (int channel = 0; channel < channels; ++channel) {
            const std::size_t index =
                packing.planar ? channel * size.area() + pixel : pixel * channels + channel;
            const double expected =
                10 + 190.0 * source.values[pixel][packing.blue_first ? 2 - channel : channel];
            largest = std::max(largest,
                               std::abs(sample_at(&packed.at(index * bytes_of(format)), format) - expected));
        }
    CHECK(largest < (format <= u16 ? 0.5001 : format == f16 ? 0.125 : 1e-4));
}

} // namespace
} // namespace parallax::test
