#include "io/codecs.hpp"

#include "io/file.hpp"

#include <parallax/io.hpp>

#include <array>

namespace parallax::io {
namespace {

using namespace std::string_view_literals;

struct Format {
    std::string_view signature;
    std::string_view name;
    Decoded (*decode)(std::string_view);
};

constexpr std::array formats{
    Format{"\x89PNG", "PNG", decode_png},    Format{"\xff\xd8\xff", "JPEG", decode_jpeg},
    Format{"II*\0"sv, "TIFF", decode_tiff},  Format{"MM\0*"sv, "TIFF", decode_tiff},
    Format{"II+\0"sv, "TIFF", decode_tiff},  Format{"MM\0+"sv, "TIFF", decode_tiff},
    Format{"P2", "PGM", decode_pnm},         Format{"P5", "PGM", decode_pnm},
    Format{"P3", "PPM", decode_pnm},         Format{"P6", "PPM", decode_pnm},
    Format{"Pf", "PFM", decode_pfm},         Format{"PF", "PFM", decode_pfm},
    Format{"BM", "BMP", decode_bmp},         Format{"PIEH", ".flo", decode_flo},
    Format{"\x93NUMPY", ".npy", decode_npy},
};

} // namespace

std::string_view format_name(std::string_view bytes) {
    for (const Format& format : formats)
        if (bytes.starts_with(format.signature))
            return format.name;
    return {};
}

Decoded decode_bytes(std::string_view bytes) {
    for (const Format& format : formats)
        if (bytes.starts_with(format.signature))
            return format.decode(bytes);
    malformed("its format is unknown");
}

Decoded decode_file(const std::filesystem::path& path, std::string_view wanted) {
    const InputFile file(path);
    if (file.bytes().empty())
        fail_file(path, "the file is empty");
    const std::string_view name = format_name(file.bytes());
    if (name.empty())
        fail_file(path, "not ", wanted);
    try {
        return decode_bytes(file.bytes());
    } catch (const Error& error) {
        fail_file(path, "cannot read this ", name, " file: ", error.what());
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
