#include "io/fixtures.hpp"
#include "support/catch.hpp"
#include "support/memory.hpp"

#include <parallax/io.hpp>

#include <zlib.h>

#include <random>

namespace parallax::test {
namespace {

namespace fs = std::filesystem;

/// One small file of each format.
std::vector<std::string> valid_files() {
    const Image grey = random_image({5, 3}, 1, SampleType::u8);
    return {png_file({2, 2}, 8, 0, "abcd"),
            jpeg_file(grey),
            jpeg_file(grey, {.progressive = true, .orientation = 6}),
            tiff_file(grey, {.lzw = true}),
            bmp_file(),
            "P5\n2 1\n65535\nabcd",
            "P2\n2 1\n255\n17 4",
            "Pf\n1 2\n-1\nabcdefgh",
            "PIEH" + from_hex("01000000 01000000") + "abcdefgh",
            npy_file("'descr': '<f4', 'fortran_order': False, 'shape': (1, 2)", "abcdefgh")};
}

/// The error's text, or nothing.
std::string complaint(const Folder& folder, const std::string& bytes) {
    try {
        if (bytes.starts_with("PIEH"))
            io::read_flow(folder.file(bytes, "culprit"));
        else
            io::read_picture(folder.file(bytes, "culprit"));
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

std::string big_endian(std::uint32_t value, int bytes) {
    std::string text;
    for (int i = bytes - 1; i >= 0; --i)
        text += static_cast<char>(value >> (8 * i));
    return text;
}

std::string little_endian(std::uint32_t value) {
    const std::string text = big_endian(value, 4);
    return {text.rbegin(), text.rend()};
}

/// Tiny files whose headers claim a square of this side.
std::vector<std::string> boastful_files(std::uint32_t side) {
    const std::string text = std::to_string(side);
    std::string png =
        png_file({2, 2}, 8, 0, "abcd").replace(16, 8, big_endian(side, 4) + big_endian(side, 4));
    png.replace(29, 4, big_endian(crc32(0, reinterpret_cast<const Bytef*>(&png[12]), 17), 4));
    const Image grey = random_image({5, 3}, 1, SampleType::u8);
    std::string jpeg = jpeg_file(grey);
    jpeg.replace(jpeg.find("\xff\xc0") + 5, 4, big_endian(side, 2) + big_endian(side, 2));
    std::string tiff = tiff_file(grey, {.big_endian = true, .lzw = true});
    for (const char* entry : {"0100 0003 00000001", "0101 0003 00000001", "0116 0003 00000001"})
        tiff.replace(tiff.find(from_hex(entry)) + 8, 2, big_endian(side, 2));
    return {
        png,
        jpeg,
        tiff,
        bmp_file().replace(18, 8, little_endian(side) + little_endian(side)),
        "P6 " + text + ' ' + text + " 65535\nabc",
        "P3 " + text + ' ' + text + " 65535\n1 2 3",
        "PF " + text + ' ' + text + " -1\nabcd",
        "PIEH" + little_endian(side) + little_endian(side),
        npy_file("'descr': '<f4', 'fortran_order': False, 'shape': (" + text + ", " + text + ")", "abcd")};
}

long peak_memory_kib() {
    return static_cast<long>(peak_resident_bytes() / 1024);
}

TEST_CASE("a file cut short anywhere is refused by name") {
    const Folder folder;
    for (const std::string& file : valid_files()) {
        CHECK(complaint(folder, file).empty());
        for (std::size_t length = 0; length < file.size(); ++length) {
            CAPTURE(file.substr(0, 2), file.size(), length);
            REQUIRE_THAT(complaint(folder, file.substr(0, length)), mentions("culprit: "));
        }
        CHECK_THAT(complaint(folder, file.substr(0, file.size() - 1)), mentions("truncated"));
    }
}

TEST_CASE("a damaged file is read, or refused in one line") {
    const Folder folder;
    std::mt19937 engine(1);
    for (const std::string& file : valid_files())
        for (int trial = 0; trial < 300; ++trial) {
            std::string damaged = file;
            damaged[engine() % file.size()] = static_cast<char>(engine());
            const std::string message = complaint(folder, damaged);
            CAPTURE(message);
            REQUIRE((message.empty() || message.find("culprit: ") != std::string::npos));
            REQUIRE(message.find('\n') == std::string::npos);
        }
}

TEST_CASE("libtiff's messages of two lines become one") {
    // The orientation's entry becomes a count of inks that contradicts the samples, and the data is spoilt.
    std::string tiff = tiff_file(random_image({5, 3}, 1, SampleType::u8),
                                 {.big_endian = true, .lzw = true, .orientation = 5});
    tiff.replace(tiff.find(from_hex("0112 0003")), 2, from_hex("014e")).replace(8, 2, from_hex("ffff"));
    const std::string message = complaint(Folder(), tiff);
    CHECK_THAT(message, mentions("TIFF"));
    CHECK_THAT(message, !mentions("\n"));
}

TEST_CASE("a header past the limits, or past its file, is refused before the allocation") {
    const Folder folder;
    const long before = peak_memory_kib();
    for (const std::string& file : boastful_files(10'000))
        CHECK_THAT(complaint(folder, file), mentions("truncated"));
    for (const std::string& file : boastful_files(10'001))
        CHECK_THAT(complaint(folder, file), mentions("100 megapixels"));
    CHECK_THAT(complaint(folder, "P5 16385 1 255\n" + std::string(16385, 'a')),
               mentions("16384 pixels a side"));
    CHECK(complaint(folder, "P5 16384 1 255\n" + std::string(16384, 'a')).empty());
    CHECK(peak_memory_kib() - before < 30'000);
}

TEST_CASE("the cause is named") {
    const Folder folder;
    CHECK_THROWS_WITH(io::read_picture(folder / "absent"), mentions("absent: cannot read: No such file"));
    CHECK_THROWS_WITH(io::read_picture(folder / ""), mentions("directory"));
    CHECK_THAT(complaint(folder, ""), mentions("empty"));
    CHECK_THAT(complaint(folder, "hello"), mentions("not an image"));
    CHECK_THAT(complaint(folder, "P5 0 1 255\n"), mentions("0x1"));
    CHECK_THAT(complaint(folder, "P5 1 x 255\na"), mentions("height"));
    CHECK_THAT(complaint(folder, "P2 1 1 0 0"), mentions("maximum"));
    CHECK_THAT(complaint(folder, "P2 1 1 9 10"), mentions("sample"));
    CHECK_THAT(complaint(folder, npy_file("'descr': '<c8'", "")), mentions("integers or floats"));
    CHECK_THROWS_WITH(io::read_pair(folder.file("P2 1 1 9 1", "a"), folder.file("P2 2 1 9 1 1", "b")),
                      mentions("a is 1x1") && mentions("b is 2x1"));
}

TEST_CASE("an output is checked without being touched") {
    const Folder folder;
    io::check_output(folder.file("old", "old.flo"), io::Content::flow);
    io::check_output(folder / "new.PNG", io::Content::picture);
    CHECK_THROWS_WITH(io::check_output(folder / "a.pfm", io::Content::flow),
                      mentions(".flo, .png, .npy or .exr"));
    CHECK_THROWS_WITH(io::check_output(folder / "none/a.flo", io::Content::flow),
                      mentions("none/a.flo: cannot write"));
    CHECK_THROWS_WITH(io::check_output(folder / ".", io::Content::text), mentions("directory"));
    CHECK(read_bytes(folder / "old.flo") == "old");
    CHECK(folder.file_count() == 1);
}

} // namespace
} // namespace parallax::test
