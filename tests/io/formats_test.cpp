// Alpha, floats, and the formats and kinds of number that plates and scientific pictures come in.
#include "io/fixtures.hpp"
#include "support/catch.hpp"

#include <parallax/io.hpp>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <png.h>
#include <tiffio.h>
#include <webp/encode.h>
#include <zlib.h>

#include <map>

namespace parallax::test {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Words = std::vector<std::uint16_t>;
using Floats = std::vector<float>;

Image plain(const std::string& bytes, const std::string& name = "file") {
    return io::read_picture(Folder().file(bytes, name));
}

Image with_alpha(const std::string& bytes, const std::string& name = "file") {
    return io::read_picture_with_alpha(Folder().file(bytes, name));
}

/// With two pixels of data in a row.
std::string exr_file(const std::map<std::string, Floats>& channels,
                     const Imath::Box2i& display = {{0, 0}, {1, 0}}, Imf::PixelType type = Imf::HALF) {
    const Folder folder;
    Imf::Header header(display, Imath::Box2i({0, 0}, {1, 0}));
    Imf::FrameBuffer buffer;
    std::map<std::string, std::array<half, 2>> halves;
    for (const auto& [name, values] : channels) {
        header.channels().insert(name, Imf::Channel(type));
        const void* const samples = type == Imf::HALF ? (halves[name] = {values[0], values[1]}).data()
                                                      : static_cast<const void*>(values.data());
        buffer.insert(name, Imf::Slice::Make(type, samples, header.dataWindow()));
    }
    {
        Imf::OutputFile file((folder / "file").string().c_str(), header);
        file.setFrameBuffer(buffer);
        file.writePixels(1);
    }
    return read_bytes(folder / "file");
}

/// Two pixels of grey in a row, big-endian.
std::string tiff_of(int bits, int format, const std::string& hex) {
    const Folder folder;
    TIFF* tiff = TIFFOpen((folder / "file").string().c_str(), "wb");
    const auto set = [&](std::uint32_t tag, int value) { TIFFSetField(tiff, tag, value); };
    set(TIFFTAG_IMAGEWIDTH, 2);
    set(TIFFTAG_IMAGELENGTH, 1);
    set(TIFFTAG_BITSPERSAMPLE, bits);
    set(TIFFTAG_SAMPLEFORMAT, format);
    set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    std::string samples = from_hex(hex);
    TIFFWriteRawStrip(tiff, 0, samples.data(), static_cast<tmsize_t>(samples.size()));
    TIFFClose(tiff);
    return read_bytes(folder / "file");
}

std::string webp_file(const Image& rgba) {
    std::uint8_t* bytes = nullptr;
    const std::size_t count = WebPEncodeLosslessRGBA(rgba.samples<std::uint8_t>().data(), rgba.width(),
                                                     rgba.height(), 4 * rgba.width(), &bytes);
    std::string file(bytes, bytes + count);
    WebPFree(bytes);
    return file;
}

std::string array_of(const std::string& type, const std::string& shape, const std::string& hex) {
    return npy_file("'descr': '" + type + "', 'fortran_order': False, 'shape': (" + shape + ")",
                    from_hex(hex));
}

/// A red pixel and a blue one.
std::string gif_file() {
    return "GIF89a" + from_hex("0200 0100 80 00 00 ff0000 0000ff 2c 0000 0000 0200 0100 00 02 02 440a 00 3b");
}

/// A run of two pixels of one colour, with alpha.
std::string tga_file() {
    return from_hex("00 00 0a 0000 0000 00 0000 0000 0200 0100 20 08 81 030201 80");
}

TEST_CASE("alpha is kept on request, in reading and in writing") {
    CHECK(with_alpha(png_file({2, 1}, 8, PNG_COLOR_TYPE_GRAY_ALPHA, from_hex("0500 0680"))) ==
          image_of({2, 1}, 4, Bytes{5, 5, 5, 0, 6, 6, 6, 128}));
    CHECK(with_alpha(png_file({2, 1}, 2, PNG_COLOR_TYPE_PALETTE, from_hex("30"))) ==
          image_of({2, 1}, 4, Bytes{0, 0, 0, 0, 3, 6, 9, 255}));
    CHECK(with_alpha(png_file({2, 1}, 8, PNG_COLOR_TYPE_GRAY, "ab")).channels() == 1);

    const Folder folder;
    for (const auto& [name, type] : {std::pair{"a.png", SampleType::u16},
                                     {"a.tif", SampleType::u8},
                                     {"a.tiff", SampleType::f32},
                                     {"a.exr", SampleType::f32}})
        for (const int channels : {1, 3, 4}) {
            CAPTURE(name, channels);
            const Image picture = random_image({7, 19}, channels, type);
            io::write_picture_with_alpha(folder / name, picture);
            CHECK(io::read_picture_with_alpha(folder / name) == picture);
            io::write_picture(folder / name, picture);
            CHECK(io::read_picture_with_alpha(folder / name).channels() == std::min(channels, 3));
        }
    CHECK_THROWS_WITH(io::write_picture_with_alpha(folder / "a.ppm", Image({1, 1}, 4, SampleType::u8)),
                      mentions("no alpha"));
}

TEST_CASE("floats go to the formats that hold them, where an integer's white is 1") {
    const Folder folder;
    const Image picture = random_image({5, 3}, 3, SampleType::f32);
    io::write_picture(folder / "a.pfm", picture);
    CHECK(io::read_picture(folder / "a.pfm") == picture);
    io::write_picture(folder / "a.exr", image_of({2, 1}, 1, Bytes{51, 255}));
    CHECK(io::read_picture(folder / "a.exr") == image_of({2, 1}, 1, Floats{0.2F, 1}));
    CHECK_THROWS_WITH(io::write_picture(folder / "a.png", picture), mentions(".exr"));
}

TEST_CASE("an OpenEXR plate is its display window, from whichever channels hold the picture") {
    CHECK(with_alpha(
              exr_file({{"R", {1, 2}}, {"G", {3, 4}}, {"B", {-5, 600}}, {"A", {0, 1}}, {"Z", {9, 9}}})) ==
          image_of({2, 1}, 4, Floats{1, 3, -5, 0, 2, 4, 600, 1}));
    CHECK(plain(exr_file(
              {{"View.Combined.R", {1, 2}}, {"View.Combined.G", {3, 4}}, {"View.Combined.B", {5, 6}}})) ==
          image_of({2, 1}, 3, Floats{1, 3, 5, 2, 4, 6}));
    CHECK(with_alpha(exr_file({{"Y", {1, 2}}, {"A", {0, 0.5F}}})) ==
          image_of({2, 1}, 4, Floats{1, 1, 1, 0, 2, 2, 2, 0.5F}));
    CHECK(plain(exr_file({{"Y", {1, 2}}}, {{1, -1}, {2, 0}})) == image_of({2, 2}, 1, Floats{0, 0, 2, 0}));
    CHECK_THROWS_WITH(plain(exr_file({{"N.x", {1, 2}}, {"N.y", {1, 2}}})), mentions("has N.x, N.y"));
    CHECK_THROWS_WITH(plain(exr_file({{"Y", {1, 2}}}, {{0, 0}, {10'000, 10'000}})),
                      mentions("100 megapixels"));
}

TEST_CASE("motion vectors in OpenEXR have y pointing up") {
    const Folder folder;
    const Image flow = image_of({2, 1}, 2, Floats{1, 2, -3, 4});
    CHECK(io::read_flow(folder.file(exr_file({{"forward.u", {1, -3}}, {"forward.v", {-2, -4}}}))) == flow);
    CHECK(io::read_flow(folder.file(exr_file({{"View.Vector.Z", {-1, 3}}, {"View.Vector.W", {2, 4}}},
                                             {{0, 0}, {1, 0}}, Imf::FLOAT))) == flow);

    const Image with_hole = image_of({2, 1}, 2, Floats{1.001F, 2, unknown, unknown});
    io::write_flow(folder / "a.exr", with_hole);
    CHECK(io::read_flow(folder / "a.exr") == with_hole);
    CHECK(samples_of<float>(io::read_picture_with_alpha(folder / "a.exr")) ==
          Floats{1.001F, -2, 0, 1, 0, 0, 0, 0});
}

TEST_CASE("WebP, GIF and TGA") {
    const Image rgba = image_of({2, 1}, 4, Bytes{1, 2, 3, 128, 1, 2, 3, 128});
    CHECK(with_alpha(webp_file(rgba)) == rgba);
    CHECK(plain(webp_file(rgba)) == image_of({2, 1}, 3, Bytes{1, 2, 3, 1, 2, 3}));
    CHECK(with_alpha(tga_file(), "a.TGA") == rgba);
    CHECK(plain(from_hex("00 00 03 0000 0000 00 0000 0000 0200 0200 08 10 01020304"), "a.tga") ==
          image_of({2, 2}, 1, Bytes{4, 3, 2, 1}));
    CHECK(with_alpha(gif_file()) == image_of({2, 1}, 3, Bytes{255, 0, 0, 0, 0, 255}));
}

TEST_CASE("run-length BMP of 8 and 4 bits") {
    // Two rows, the lower one first, of indices into red and blue: a run, and then three as they are.
    const auto [depth_and_coding, rows] =
        GENERATE(std::pair{"0800 01000000 0c000000", "0301 0000  0003 00010000 0001"},
                 std::pair{"0400 02000000 0a000000", "0311 0000  0003 0100 0001"});
    std::string file = "BM" + from_hex("00000000 00000000 3e000000 28000000 03000000 02000000 0100") +
                       from_hex(depth_and_coding) + from_hex("00000000 00000000 02000000 00000000") +
                       from_hex("0000ff00 ff000000") + from_hex(rows);
    file[2] = static_cast<char>(file.size());
    if (PARALLAX_FFMPEG)
        CHECK(plain(file) ==
              image_of({3, 2}, 3, Bytes{255, 0, 0, 0, 0, 255, 255, 0, 0, 0, 0, 255, 0, 0, 255, 0, 0, 255}));
    else
        CHECK_THROWS_WITH(plain(file), mentions("without FFmpeg"));
    CHECK_THROWS_WITH(plain(file.substr(0, file.size() - 3)), mentions("truncated"));
    CHECK_THROWS_WITH(plain(file.replace(18, 8, from_hex("10270000 10270000"))), mentions("truncated"));
}

TEST_CASE("those formats are refused when cut short, or past the limits") {
    const std::string gif = gif_file();
    // A GIF's last byte comes after its first picture.
    for (const std::string& file :
         {exr_file({{"Y", {1, 2}}}), webp_file(random_image({3, 2}, 4, SampleType::u8)),
          gif.substr(0, gif.size() - 1), tga_file()})
        for (std::size_t length = 0; length < file.size(); ++length) {
            CAPTURE(file.substr(0, 3), length);
            REQUIRE_THROWS_WITH(plain(file.substr(0, length), "a.tga"),
                                mentions("a.tga: ") && !mentions("\n"));
        }
    for (const auto& [size, cause] : {std::pair{"1027 1027", "truncated"}, {"1127 1127", "100 megapixels"}}) {
        CHECK_THROWS_WITH(plain(gif_file().replace(6, 4, from_hex(size))), mentions(cause));
        CHECK_THROWS_WITH(plain(tga_file().replace(12, 4, from_hex(size)), "a.tga"), mentions(cause));
    }
}

TEST_CASE("a PNG is turned upright by its EXIF block, before or after the pixels") {
    std::string chunk = "eXIf" + from_hex("4d4d002a 00000008 0001 0112 0003 00000001 00060000 00000000");
    const auto sum = crc32(0, reinterpret_cast<const Bytef*>(chunk.data()), static_cast<uInt>(chunk.size()));
    for (int shift = 24; shift >= 0; shift -= 8)
        chunk += static_cast<char>(sum >> shift);
    std::string file = png_file({2, 1}, 8, PNG_COLOR_TYPE_GRAY, "ab");
    file.insert(file.find(GENERATE("IDAT", "IEND")) - 4, from_hex("0000001a") + chunk);
    CHECK(plain(file) == image_of({1, 2}, 1, Bytes{'a', 'b'}));
}

TEST_CASE("a TIFF's numbers keep their values") {
    const Image expected = image_of({2, 1}, 1, Floats{-2, 3});
    CHECK(plain(tiff_of(8, SAMPLEFORMAT_INT, "fe 03")) == expected);
    CHECK(plain(tiff_of(16, SAMPLEFORMAT_INT, "fffe 0003")) == expected);
    CHECK(plain(tiff_of(32, SAMPLEFORMAT_INT, "fffffffe 00000003")) == expected);
    CHECK(plain(tiff_of(16, SAMPLEFORMAT_IEEEFP, "c000 4200")) == expected);
    CHECK(plain(tiff_of(64, SAMPLEFORMAT_IEEEFP, "c000000000000000 4008000000000000")) == expected);
    CHECK(plain(tiff_of(32, SAMPLEFORMAT_UINT, "80000000 00000003")) ==
          image_of({2, 1}, 1, Floats{0x1p31F, 3}));
    CHECK(plain(tiff_of(12, SAMPLEFORMAT_UINT, "555fff")) == image_of({2, 1}, 1, Words{21845, 65535}));
    CHECK_THROWS_WITH(plain(tiff_of(32, SAMPLEFORMAT_COMPLEXINT, "00000000 00000000")), mentions("samples"));
    CHECK_THROWS_WITH(io::read_disparity(Folder().file(tiff_of(16, SAMPLEFORMAT_INT, "fffe 0003"))),
                      mentions("must be floats"));
}

TEST_CASE("an array may have its channels first, a batch of one, and any type") {
    const Folder folder;
    const std::string halves = "003c 0040 0042 0044 0045 0046";
    const Image flow = image_of({3, 1}, 2, Floats{1, 4, 2, 5, 3, 6});
    CHECK(io::read_flow(folder.file(array_of("<f2", "2, 1, 3", halves))) == flow);
    CHECK(io::read_flow(folder.file(array_of("<f2", "1, 2, 1, 3", halves))) == flow);
    CHECK(io::read_disparity(folder.file(array_of("<f2", "1, 2, 3", halves))) ==
          image_of({3, 2}, 1, Floats{1, 2, 3, 4, 5, 6}));
    CHECK(io::read_flow(folder.file(array_of("<f2", "1, 3, 2", halves))).size() == Size{3, 1});
    CHECK_THROWS_WITH(io::read_disparity(folder.file(array_of("|u1", "1, 1", "01"))), mentions("float32"));

    const std::string bytes = "0102030405 060708090a 0b0c0d0e0f";
    CHECK(plain(array_of("|u1", "5, 1, 3", bytes)).at<std::uint8_t>(0, 1) == 4);
    CHECK(plain(array_of("|u1", "3, 1, 5", bytes)).samples<std::uint8_t>()[1] == 6);
    CHECK(plain(array_of(">i2", "1, 2", "fffe 0003")) == image_of({2, 1}, 1, Floats{-2, 3}));
    CHECK(plain(array_of("|b1", "1, 2", "00 01")) == image_of({2, 1}, 1, Bytes{0, 255}));
    CHECK_THROWS_WITH(plain(array_of("|u1", "3, 1, 4", bytes)), mentions("ambiguous"));
    CHECK_THROWS_WITH(plain(array_of("|u1", "2, 3, 5, 5", bytes)), mentions("shape"));
}

} // namespace
} // namespace parallax::test
