// BMP, GIF and TGA, through stb_image.
#include "io/codecs.hpp"
#include "io/samples.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_ONLY_GIF
#define STBI_ONLY_TGA
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image.h>

#include <memory>

namespace parallax::io {
namespace {

/// stb_image reads zeros past the end of a file, so this notes whether it got there.
struct Cursor {
    std::string_view rest;
    bool overrun = false;

    static int read(void* self, char* target, int count) {
        Cursor& stream = *static_cast<Cursor*>(self);
        stream.overrun = stream.rest.empty();
        const std::size_t copied = stream.rest.copy(target, count);
        stream.rest.remove_prefix(copied);
        return static_cast<int>(copied);
    }
    static void skip(void* self, int count) {
        std::string_view& rest = static_cast<Cursor*>(self)->rest;
        rest.remove_prefix(std::min<std::size_t>(count, rest.size()));
    }
    static int has_ended(void* self) { return static_cast<Cursor*>(self)->rest.empty() ? 1 : 0; }
};

/// The caller has checked the size.
Decoded decode_with_stb(std::string_view bytes, bool grey, bool alpha) {
    const stbi_io_callbacks callbacks{Cursor::read, Cursor::skip, Cursor::has_ended};
    Cursor stream{bytes};
    Size size;
    const int channels = alpha ? 4 : grey ? 1 : 3;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_callbacks(&callbacks, &stream, &size.width, &size.height, nullptr, channels),
        stbi_image_free);
    if (stream.overrun)
        malformed("it is truncated");
    if (!pixels)
        malformed("it is damaged");
    Image image(size, channels, SampleType::u8);
    std::memcpy(image.bytes().data(), pixels.get(), image.bytes().size());
    return {std::move(image)};
}

Size size_at(std::string_view bytes, std::size_t offset) {
    require_bytes(bytes.size(), offset + 4);
    return checked_size(load<std::uint16_t>(bytes, offset), load<std::uint16_t>(bytes, offset + 2));
}

} // namespace

Decoded decode_bmp(std::string_view bytes, Purpose purpose) {
    require_bytes(bytes.size(), 26);
    const bool os2 = load<std::uint32_t>(bytes, 14) == 12;
    require_bytes(bytes.size(), os2 ? 26 : 54);
    const std::int64_t width = os2 ? load<std::uint16_t>(bytes, 18) : load<std::int32_t>(bytes, 18);
    const std::int64_t height = os2 ? load<std::uint16_t>(bytes, 20) : load<std::int32_t>(bytes, 22);
    const Size size = checked_size(width, std::abs(height));
    const std::uint32_t compression = os2 ? 0 : load<std::uint32_t>(bytes, 30);
    if (compression == 1 || compression == 2) {
        constexpr std::size_t most_pixels_a_byte = 128;
        require_bytes(bytes.size(), load<std::uint32_t>(bytes, 10) +
                                        std::max<std::size_t>(load<std::uint32_t>(bytes, 34),
                                                              size.area() / most_pixels_a_byte));
        return {decode_run_length_bmp(bytes)};
    }
    if (compression != 0 && compression != 3)
        malformed("its compression, number ", compression, ", is not read; save it as PNG or as a plain BMP");
    const std::size_t bits = load<std::uint16_t>(bytes, os2 ? 24 : 28);
    const std::size_t stride = (size.width * bits + 31) / 32 * 4;
    require_bytes(bytes.size(), load<std::uint32_t>(bytes, 10) + stride * size.height);
    return decode_with_stb(bytes, false, purpose == Purpose::picture_with_alpha && bits == 32);
}

bool is_animated_gif(std::string_view bytes) {
    std::size_t at = 10;
    const auto take = [&]() -> std::size_t {
        return at < bytes.size() ? load<std::uint8_t>(bytes, at++) : 0;
    };
    const auto skip_palette = [&] {
        const std::size_t flags = take();
        at += (flags & 0x80) != 0 ? 6U << (flags & 7) : 0;
    };
    skip_palette();
    at += 2;
    int frames = 0;
    for (std::size_t block = take(); frames < 2 && (block == ',' || block == '!'); block = take()) {
        if (block == ',') {
            ++frames;
            at += 8;
            skip_palette();
        }
        // An extension's label or a frame's code size, and then its data in runs.
        ++at;
        while (const std::size_t length = take())
            at += length;
    }
    return frames > 1;
}

Decoded decode_gif(std::string_view bytes, Purpose purpose) {
    require_bytes(bytes.size(), size_at(bytes, 6).area() / max_lzw_ratio);
    Image image = decode_with_stb(bytes, false, true).image;
    // Only the pixels tell whether a colour is transparent.
    bool opaque = true;
    const std::span samples = image.samples<std::uint8_t>();
    for (std::size_t i = 3; i < samples.size(); i += 4)
        opaque &= samples[i] == 255;
    const bool keeps_alpha = purpose == Purpose::picture_with_alpha && !opaque;
    return {keeps_alpha ? std::move(image) : without_alpha(std::move(image))};
}

Decoded decode_tga(std::string_view bytes, Purpose purpose) {
    constexpr std::size_t header_bytes = 18;
    constexpr std::size_t longest_run = 128;
    require_bytes(bytes.size(), header_bytes);
    const auto byte = [&](std::size_t offset) -> std::size_t { return load<std::uint8_t>(bytes, offset); };
    const bool has_runs = (byte(2) & 8) != 0;
    const bool grey = (byte(2) & 7) == 3;
    const std::size_t plain_bytes = size_at(bytes, 12).area() * ((byte(16) + 7) / 8);
    const std::size_t palette_bytes = byte(1) * load<std::uint16_t>(bytes, 5) * ((byte(7) + 7) / 8);
    require_bytes(bytes.size(),
                  header_bytes + byte(0) + palette_bytes + plain_bytes / (has_runs ? longest_run : 1));
    const bool has_alpha = (byte(17) & 15) == 8;
    const Image image =
        decode_with_stb(bytes, grey, purpose == Purpose::picture_with_alpha && has_alpha).image;
    // stb_image heeds the order of the rows, but not that of the columns.
    return {upright(image, (byte(17) & 16) != 0 ? 2 : 1)};
}

} // namespace parallax::io
