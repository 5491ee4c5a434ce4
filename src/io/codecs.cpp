#include "io/codecs.hpp"

#include "io/file.hpp"

#include <parallax/io.hpp>

#include <algorithm>
#include <array>

namespace parallax::io {
namespace {

using namespace std::string_view_literals;

struct Format {
    /// A question mark stands for any byte.
    std::string_view signature;
    std::string_view name;
    Decoded (*decode)(std::string_view, Purpose);
};

template <Decoded (*Decode)(std::string_view)>
Decoded always(std::string_view bytes, Purpose) {
    return Decode(bytes);
}

constexpr std::array formats{
    Format{"\x89PNG", "PNG", decode_png},       Format{"\xff\xd8\xff", "JPEG", always<decode_jpeg>},
    Format{"II*\0"sv, "TIFF", decode_tiff},     Format{"MM\0*"sv, "TIFF", decode_tiff},
    Format{"II+\0"sv, "TIFF", decode_tiff},     Format{"MM\0+"sv, "TIFF", decode_tiff},
    Format{"v/1\x01", "OpenEXR", decode_exr},   Format{"RIFF????WEBP", "WebP", decode_webp},
    Format{"GIF8?a", "GIF", decode_gif},        Format{"P2", "PGM", always<decode_pnm>},
    Format{"P5", "PGM", always<decode_pnm>},    Format{"P3", "PPM", always<decode_pnm>},
    Format{"P6", "PPM", always<decode_pnm>},    Format{"Pf", "PFM", always<decode_pfm>},
    Format{"PF", "PFM", always<decode_pfm>},    Format{"BM", "BMP", decode_bmp},
    Format{"PIEH", ".flo", always<decode_flo>}, Format{"\x93NUMPY", ".npy", decode_npy},
};
constexpr Format tga{"", "TGA", decode_tga};

const Format* format_of(std::string_view bytes) {
    for (const Format& format : formats)
        if (std::ranges::equal(format.signature, bytes.substr(0, format.signature.size()),
                               [](char wanted, char found) { return wanted == '?' || wanted == found; }))
            return &format;
    return nullptr;
}

} // namespace

std::string_view format_name(std::string_view bytes) {
    const Format* const format = format_of(bytes);
    return format ? format->name : std::string_view();
}

Decoded decode_bytes(std::string_view bytes, Purpose purpose) {
    const Format* const format = format_of(bytes);
    if (!format)
        malformed("its format is unknown");
    return format->decode(bytes, purpose);
}

Decoded decode_file(const std::filesystem::path& path, Purpose purpose, std::string_view wanted) {
    const InputFile file(path);
    if (file.bytes().empty())
        fail_file(path, "the file is empty");
    const Format* format = format_of(file.bytes());
    if (!format && extension_of(path) == ".tga")
        format = &tga;
    if (!format)
        fail_file(path, "not ", wanted);
    try {
        return format->decode(file.bytes(), purpose);
    } catch (const Error& error) {
        fail_file(path, "cannot read this ", format->name, " file: ", error.what());
    }
}

Size checked_size(std::int64_t width, std::int64_t height) {
    if (width < 1 || height < 1)
        malformed("its size is ", width, 'x', height);
    if (width > max_side || height > max_side || static_cast<std::size_t>(width * height) > max_pixels)
        malformed(width, 'x', height, " is too large: the limits are ", max_side, " pixels a side and ",
                  max_pixels / 1'000'000, " megapixels");
    return {static_cast<int>(width), static_cast<int>(height)};
}

void require_bytes(std::size_t held, std::size_t needed) {
    if (held < needed)
        malformed("it is truncated (", needed - held, " or more bytes are missing)");
}

} // namespace parallax::io
