#include "io/c_errors.hpp"
#include "io/codecs.hpp"
#include "io/samples.hpp"

#include <cstdio> // jpeglib.h needs FILE.
#include <cstdlib>

#include <jerror.h>
#include <jpeglib.h>

namespace parallax::io {
namespace {

constexpr int exif_marker = JPEG_APP0 + 1;

[[noreturn]] void on_jpeg_error(j_common_ptr jpeg) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    jpeg->err->format_message(jpeg, message.data());
    const bool truncated = jpeg->err->msg_code == JWRN_JPEG_EOF;
    static_cast<ErrorTrap*>(jpeg->client_data)->raise(truncated ? "it is truncated" : message.data());
}

// After these warnings libjpeg would go on with made-up pixels.
void on_jpeg_message(j_common_ptr jpeg, int) {
    const int code = jpeg->err->msg_code;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
        code == JWRN_MUST_RESYNC)
        on_jpeg_error(jpeg);
}

struct JpegReader {
    ErrorTrap trap;
    jpeg_error_mgr errors{};
    jpeg_decompress_struct jpeg{.err = jpeg_std_error(&errors), .client_data = &trap};
    ~JpegReader() { jpeg_destroy_decompress(&jpeg); }
};

struct JpegWriter {
    ErrorTrap trap;
    jpeg_error_mgr errors{};
    jpeg_compress_struct jpeg{.err = jpeg_std_error(&errors), .client_data = &trap};
    unsigned char* bytes = nullptr;
    unsigned long length = 0;
    ~JpegWriter() {
        jpeg_destroy_compress(&jpeg);
        std::free(bytes);
    }
};

int orientation_of(const jpeg_decompress_struct& jpeg) {
    constexpr std::string_view signature("Exif\0\0", 6);
    for (jpeg_saved_marker_ptr marker = jpeg.marker_list; marker; marker = marker->next) {
        const std::string_view block(reinterpret_cast<const char*>(marker->data), marker->data_length);
        if (block.starts_with(signature))
            return exif_orientation(block.substr(signature.size()));
    }
    return 1;
}

/// Adobe's files hold the inks inverted.
Image cmyk_to_rgb(const Image& cmyk, bool inverted) {
    Image rgb(cmyk.size(), 3, SampleType::u8);
    const std::span inks = cmyk.samples<std::uint8_t>();
    const std::span colours = rgb.samples<std::uint8_t>();
    const auto light = [&](std::size_t index) { return inverted ? inks[index] : 255 - inks[index]; };
    for (std::size_t pixel = 0; pixel < cmyk.size().area(); ++pixel)
        for (int channel = 0; channel < 3; ++channel)
            colours[3 * pixel + channel] = (light(4 * pixel + channel) * light(4 * pixel + 3) + 127) / 255;
    return rgb;
}

} // namespace

Decoded decode_jpeg(std::string_view bytes) {
    JpegReader reader;
    jpeg_decompress_struct& jpeg = reader.jpeg;
    reader.errors.error_exit = on_jpeg_error;
    reader.errors.emit_message = on_jpeg_message;
    reader.trap.run([&] {
        jpeg_create_decompress(&jpeg);
        jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
        jpeg_save_markers(&jpeg, exif_marker, 0xffff);
        jpeg_read_header(&jpeg, TRUE);
        jpeg_calc_output_dimensions(&jpeg);
    });
    const Size size = checked_size(jpeg.output_width, jpeg.output_height);
    if (jpeg.out_color_space == JCS_UNKNOWN)
        malformed("it has ", jpeg.num_components, " components of no known colour space");
    // Huffman coding takes at least a bit for each 8x8 block.
    if (!jpeg.arith_code)
        require_bytes(jpeg.src->bytes_in_buffer, size.area() / 64 / 8);
    const int orientation = orientation_of(jpeg);

    Image image(size, jpeg.output_components, SampleType::u8);
    auto* const pixels = reinterpret_cast<JSAMPROW>(image.bytes().data());
    reader.trap.run([&] {
        jpeg_start_decompress(&jpeg);
        while (jpeg.output_scanline < jpeg.output_height) {
            JSAMPROW row = pixels + jpeg.output_scanline * row_bytes(image);
            jpeg_read_scanlines(&jpeg, &row, 1);
        }
        jpeg_finish_decompress(&jpeg);
    });
    if (jpeg.out_color_space == JCS_CMYK)
        image = cmyk_to_rgb(image, jpeg.saw_Adobe_marker);
    return {upright(std::move(image), orientation)};
}

std::string encode_jpeg(const Image& picture) {
    // As OpenCV's, in which data sets of flow are usually written.
    constexpr int quality = 95;
    JpegWriter writer;
    jpeg_compress_struct& jpeg = writer.jpeg;
    writer.errors.error_exit = on_jpeg_error;
    auto* const pixels = reinterpret_cast<JSAMPROW>(const_cast<std::byte*>(picture.bytes().data()));
    writer.trap.run([&] {
        jpeg_create_compress(&jpeg);
        jpeg_mem_dest(&jpeg, &writer.bytes, &writer.length);
        jpeg.image_width = picture.width();
        jpeg.image_height = picture.height();
        jpeg.input_components = picture.channels();
        jpeg.in_color_space = picture.channels() == 1 ? JCS_GRAYSCALE : JCS_RGB;
        jpeg_set_defaults(&jpeg);
        jpeg_set_quality(&jpeg, quality, TRUE);
        jpeg_start_compress(&jpeg, TRUE);
        while (jpeg.next_scanline < jpeg.image_height) {
            JSAMPROW row = pixels + jpeg.next_scanline * row_bytes(picture);
            jpeg_write_scanlines(&jpeg, &row, 1);
        }
        jpeg_finish_compress(&jpeg);
    });
    return {writer.bytes, writer.bytes + writer.length};
}

} // namespace parallax::io
