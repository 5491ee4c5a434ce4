#include "io/fixtures.hpp"

#include <cstdio> // jpeglib.h needs FILE.

#include <jpeglib.h>
#include <png.h>
#include <tiffio.h>

#include <array>
#include <cstring>
#include <fstream>
#include <random>
#include <sstream>

namespace parallax::test {

namespace fs = std::filesystem;

Folder::Folder()
    : path_(fs::temp_directory_path() / ("parallax-test-" + std::to_string(std::random_device()()))) {
    fs::create_directory(path_);
}

Folder::~Folder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path Folder::file(const std::string& bytes, const std::string& name) const {
    fs::remove(path_ / name);
    std::ofstream(path_ / name, std::ios::binary) << bytes;
    return path_ / name;
}

std::size_t Folder::file_count() const {
    return std::distance(fs::directory_iterator(path_), {});
}

std::string read_bytes(const fs::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

std::string from_hex(const std::string& digits) {
    std::string bytes;
    for (std::size_t at = 0; (at = digits.find_first_not_of(' ', at)) != std::string::npos; at += 2)
        bytes += static_cast<char>(std::stoi(digits.substr(at, 2), nullptr, 16));
    return bytes;
}

Image random_image(Size size, int channels, SampleType type) {
    std::mt19937 engine(7);
    Image image(size, channels, type);
    if (type == SampleType::f32)
        std::ranges::generate(image.samples<float>(),
                              [&] { return std::uniform_real_distribution<float>(-100, 100)(engine); });
    else
        std::ranges::generate(image.bytes(), [&] { return static_cast<std::byte>(engine()); });
    return image;
}

std::string png_file(Size size, int bit_depth, int colour_type, const std::string& rows, bool interlaced) {
    std::string file;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    const auto append = [](png_structp writer, png_bytep bytes, std::size_t count) {
        static_cast<std::string*>(png_get_io_ptr(writer))->append(bytes, bytes + count);
    };
    png_set_write_fn(png, &file, append, [](png_structp) {});
    png_set_IHDR(png, info, size.width, size.height, bit_depth, colour_type, interlaced, 0, 0);
    if (colour_type == PNG_COLOR_TYPE_PALETTE) {
        constexpr std::array<png_color, 4> palette{{{0, 0, 0}, {1, 2, 3}, {2, 4, 6}, {3, 6, 9}}};
        constexpr png_byte transparent = 0;
        png_set_PLTE(png, info, palette.data(), palette.size());
        png_set_tRNS(png, info, &transparent, 1, nullptr);
    }
    png_write_info(png, info);
    for (int pass = png_set_interlace_handling(png); pass > 0; --pass)
        for (int y = 0; y < size.height; ++y)
            png_write_row(png, reinterpret_cast<png_const_bytep>(&rows[y * rows.size() / size.height]));
    png_write_end(png, nullptr);
    png_destroy_write_struct(&png, &info);
    return file;
}

std::string jpeg_file(const Image& image, const JpegLayout& layout) {
    jpeg_error_mgr errors{};
    jpeg_compress_struct jpeg{.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    unsigned char* bytes = nullptr;
    unsigned long count = 0;
    jpeg_mem_dest(&jpeg, &bytes, &count);
    jpeg.image_width = image.width();
    jpeg.image_height = image.height();
    jpeg.input_components = image.channels();
    jpeg.in_color_space = image.channels() == 1 ? JCS_GRAYSCALE : image.channels() == 3 ? JCS_RGB : JCS_CMYK;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;
    if (layout.progressive)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    if (layout.orientation != 0) {
        // Big-endian, with the width's entry before the orientation's.
        const std::string exif = "Exif" + from_hex("0000 4d4d002a 00000008 0002 0100 0003 00000001 00070000"
                                                   "0112 0003 00000001 000" +
                                                   std::to_string(layout.orientation) + "0000 00000000");
        jpeg_write_marker(&jpeg, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(exif.data()), exif.size());
    }
    for (int y = 0; y < image.height(); ++y) {
        auto* row = const_cast<JSAMPROW>(&image.at<std::uint8_t>(0, y));
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    std::string file(bytes, bytes + count);
    std::free(bytes);
    return file;
}

std::string tiff_file(const Image& image, const TiffLayout& layout) {
    const Folder folder;
    const std::size_t sample_bytes = image.bytes().size() / image.size().area() / image.channels();
    const int plain_colours = image.channels() < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB;
    const Size block = layout.tiled ? Size{16, 16} : Size{image.width(), 4};
    TIFF* tiff = TIFFOpen((folder / "file").string().c_str(), layout.big_endian ? "wb" : "wl");
    const auto set = [&](std::uint32_t tag, int value) { TIFFSetField(tiff, tag, value); };
    set(TIFFTAG_IMAGEWIDTH, image.width());
    set(TIFFTAG_IMAGELENGTH, image.height());
    set(TIFFTAG_SAMPLESPERPIXEL, image.channels());
    set(TIFFTAG_BITSPERSAMPLE, 8 * static_cast<int>(sample_bytes));
    set(TIFFTAG_SAMPLEFORMAT, image.type() == SampleType::f32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    set(TIFFTAG_PHOTOMETRIC, layout.photometric < 0 ? plain_colours : layout.photometric);
    set(TIFFTAG_PLANARCONFIG, layout.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    set(TIFFTAG_COMPRESSION, layout.lzw ? COMPRESSION_LZW : COMPRESSION_NONE);
    set(TIFFTAG_ORIENTATION, layout.orientation);
    set(layout.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, block.height);
    if (layout.tiled)
        set(TIFFTAG_TILEWIDTH, block.width);

    const std::size_t pixel_bytes = sample_bytes * (layout.planar ? 1 : image.channels());
    const auto block_at = [&](int left, int top, int plane) {
        const int rows = std::min(block.height, image.height() - top);
        std::string bytes(pixel_bytes * block.width * (layout.tiled ? block.height : rows), '\0');
        for (int y = 0; y < rows; ++y)
            for (int x = 0; x < std::min(block.width, image.width() - left); ++x) {
                const int sample = ((top + y) * image.width() + left + x) * image.channels() + plane;
                std::memcpy(&bytes[(y * block.width + x) * pixel_bytes],
                            &image.bytes()[sample * sample_bytes], pixel_bytes);
            }
        return bytes;
    };
    std::uint32_t index = 0;
    for (int plane = 0; plane < (layout.planar ? image.channels() : 1); ++plane)
        for (int top = 0; top < image.height(); top += block.height)
            for (int left = 0; left < image.width(); left += block.width) {
                std::string bytes = block_at(left, top, plane);
                (layout.tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(
                    tiff, index++, bytes.data(), static_cast<tmsize_t>(bytes.size()));
            }
    TIFFClose(tiff);
    return read_bytes(folder / "file");
}

std::string bmp_file() {
    return "BM" +
           from_hex(
               "46000000 00000000 36000000"
               "28000000 02000000 02000000 0100 1800 00000000 10000000 00000000 00000000 00000000 00000000"
               "ff0000 ffffff 0000  0000ff 00ff00 0000");
}

std::string npy_file(const std::string& header, const std::string& samples) {
    return "\x93NUMPY" + from_hex("0100") + static_cast<char>(header.size() + 3) + '\0' + '{' + header +
           "}\n" + samples;
}

} // namespace parallax::test
