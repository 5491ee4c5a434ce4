#include "io/c_errors.hpp"
#include "io/codecs.hpp"
#include "io/samples.hpp"

#include <png.h>
#include <zlib.h>

namespace parallax::io {
namespace {

[[noreturn]] void on_png_error(png_structp png, const char* message) {
    static_cast<ErrorTrap*>(png_get_error_ptr(png))->raise(message);
}

void on_png_warning(png_structp, const char*) {}

struct PngReader {
    ErrorTrap trap;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &trap, on_png_error, on_png_warning);
    png_infop info = png_create_info_struct(png);
    ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }
};

struct PngWriter {
    ErrorTrap trap;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &trap, on_png_error, on_png_warning);
    png_infop info = png_create_info_struct(png);
    ~PngWriter() { png_destroy_write_struct(&png, &info); }
};

void read_bytes(png_structp png, png_bytep target, std::size_t count) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (count > rest.size())
        png_error(png, "it is truncated");
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(target), count));
}

void append_bytes(png_structp png, png_bytep source, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(source), count);
}

/// The contents of the chunks of one type. It walks to the last, so that a truncated file is refused before
/// its pixels are allocated.
std::vector<std::string_view> chunks_of(std::string_view bytes, std::string_view wanted) {
    constexpr std::size_t framing = 12;
    std::vector<std::string_view> chunks;
    for (std::size_t chunk = 8;;) {
        require_bytes(bytes.size(), chunk + framing);
        const std::size_t length = load<std::uint32_t>(bytes, chunk, std::endian::big);
        const std::string_view type = bytes.substr(chunk + 4, 4);
        if (type == "IEND")
            return chunks;
        if (type == wanted)
            chunks.push_back(bytes.substr(chunk + 8, length));
        chunk += length + framing;
    }
}

void use_native_byte_order(png_structp png) {
    if constexpr (std::endian::native == std::endian::little)
        png_set_swap(png);
}

} // namespace

bool is_animated_png(std::string_view bytes) {
    return chunks_of(bytes, "fcTL").size() > 1;
}

Decoded decode_png(std::string_view bytes, Purpose purpose) {
    PngReader reader;
    png_structp png = reader.png;
    png_infop info = reader.info;
    std::string_view rest = bytes;
    reader.trap.run([&] {
        png_set_read_fn(png, &rest, read_bytes);
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
        png_read_info(png, info);
    });
    const Size size = checked_size(png_get_image_width(png, info), png_get_image_height(png, info));
    std::size_t compressed_bytes = 0;
    for (const std::string_view chunk : chunks_of(bytes, "IDAT"))
        compressed_bytes += chunk.size();
    require_bytes(compressed_bytes, png_get_rowbytes(png, info) * size.height / max_deflate_ratio);

    const int colours = png_get_color_type(png, info);
    const bool alpha = purpose == Purpose::picture_with_alpha &&
                       (colours & PNG_COLOR_MASK_ALPHA || png_get_valid(png, info, PNG_INFO_tRNS));
    Image image(size,
                alpha                            ? 4
                : colours & PNG_COLOR_MASK_COLOR ? 3
                                                 : 1,
                png_get_bit_depth(png, info) == 16 ? SampleType::u16 : SampleType::u8);
    auto* const pixels = reinterpret_cast<png_bytep>(image.bytes().data());
    reader.trap.run([&] {
        png_set_expand(png);
        (alpha ? png_set_gray_to_rgb : png_set_strip_alpha)(png);
        use_native_byte_order(png);
        const int passes = png_set_interlace_handling(png);
        png_read_update_info(png, info);
        for (int pass = 0; pass < passes; ++pass)
            for (int y = 0; y < size.height; ++y)
                png_read_row(png, pixels + y * row_bytes(image), nullptr);
        png_read_end(png, info);
    });
    png_uint_32 exif_bytes = 0;
    png_bytep exif = nullptr;
    png_get_eXIf_1(png, info, &exif_bytes, &exif);
    // Flow and disparity would need more than turning.
    if (purpose == Purpose::data)
        return {std::move(image)};
    return {upright(std::move(image), exif_orientation({reinterpret_cast<const char*>(exif), exif_bytes}))};
}

std::string encode_png(const Image& picture) {
    std::string file;
    PngWriter writer;
    png_structp png = writer.png;
    const auto* const pixels = reinterpret_cast<png_const_bytep>(picture.bytes().data());
    writer.trap.run([&] {
        png_set_write_fn(png, &file, append_bytes, [](png_structp) {});
        png_set_IHDR(png, writer.info, picture.width(), picture.height(),
                     picture.type() == SampleType::u16 ? 16 : 8,
                     picture.channels() == 4   ? PNG_COLOR_TYPE_RGB_ALPHA
                     : picture.channels() == 3 ? PNG_COLOR_TYPE_RGB
                                               : PNG_COLOR_TYPE_GRAY,
                     PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        // One good filter and no search for matches: several times faster than the default, and about as
        // small.
        png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_PAETH);
        png_set_compression_strategy(png, Z_RLE);
        png_write_info(png, writer.info);
        use_native_byte_order(png);
        for (int y = 0; y < picture.height(); ++y)
            png_write_row(png, pixels + y * row_bytes(picture));
        png_write_end(png, nullptr);
    });
    return file;
}

} // namespace parallax::io
