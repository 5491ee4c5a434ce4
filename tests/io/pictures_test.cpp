#include "io/fixtures.hpp"
#include "support/catch.hpp"
#include "support/skip.hpp"

#include <parallax/io.hpp>

#include <png.h>
#include <tiff.h>

namespace parallax::test {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Words = std::vector<std::uint16_t>;

Image decode(const std::string& bytes) {
    return io::read_picture(Folder().file(bytes, "misleading name é.JPG"));
}

int largest_difference(const Image& a, const Image& b) {
    REQUIRE(a.size() == b.size());
    REQUIRE(a.channels() == b.channels());
    int largest = 0;
    for (std::size_t i = 0; i < a.bytes().size(); ++i)
        largest = std::max(largest, std::abs(a.samples<std::uint8_t>()[i] - b.samples<std::uint8_t>()[i]));
    return largest;
}

TEST_CASE("every kind of PNG becomes grey or RGB at its own depth") {
    const bool interlaced = GENERATE(false, true);
    const auto read = [&](int depth, int colours, const std::string& hex) {
        return decode(png_file({2, 1}, depth, colours, from_hex(hex), interlaced));
    };
    CHECK(read(1, PNG_COLOR_TYPE_GRAY, "40") == image_of({2, 1}, 1, Bytes{0, 255}));
    CHECK(read(4, PNG_COLOR_TYPE_GRAY, "1f") == image_of({2, 1}, 1, Bytes{17, 255}));
    CHECK(read(16, PNG_COLOR_TYPE_GRAY, "0102 fffe") == image_of({2, 1}, 1, Words{258, 65534}));
    CHECK(read(8, PNG_COLOR_TYPE_GRAY_ALPHA, "0500 0680") == image_of({2, 1}, 1, Bytes{5, 6}));
    CHECK(read(2, PNG_COLOR_TYPE_PALETTE, "30") == image_of({2, 1}, 3, Bytes{0, 0, 0, 3, 6, 9}));
    CHECK(read(16, PNG_COLOR_TYPE_RGB_ALPHA, "0001 0002 0003 0000 0100 0200 0300 ffff") ==
          image_of({2, 1}, 3, Words{1, 2, 3, 256, 512, 768}));
}

TEST_CASE("written pictures read back the same") {
    const Folder folder;
    const Image picture = random_image({33, 17}, GENERATE(1, 3), GENERATE(SampleType::u8, SampleType::u16));
    io::write_picture(folder / "a b.PNG", picture);
    CHECK(io::read_picture(folder / "a b.PNG") == picture);
    io::write_picture(folder / "é.ppm", picture);
    if (picture.channels() == 3)
        CHECK(io::read_picture(folder / "é.ppm") == picture);
    io::write_picture(folder / "grey.ppm", image_of({1, 1}, 1, Words{258}));
    CHECK(read_bytes(folder / "grey.ppm") == "P6\n1 1\n65535\n" + from_hex("0102 0102 0102"));
}

TEST_CASE("PGM and PPM: comments, text, 16 bits and any maximum") {
    CHECK(decode("P5 # a\n#b\n2\t1 #c\n255\n\n#") == image_of({2, 1}, 1, Bytes{'\n', '#'}));
    CHECK(decode("P5\r\n2 1\r\n255\r\nAB") == image_of({2, 1}, 1, Bytes{'A', 'B'}));
    CHECK(decode("P2\n3 1\n15\n0 1 # c\n15") == image_of({3, 1}, 1, Bytes{0, 17, 255}));
    CHECK(decode("P3 1 1 65535 1 2 300\n") == image_of({1, 1}, 3, Words{1, 2, 300}));
    CHECK(decode("P6 1 1 1023\n" + from_hex("0000 0155 03ff")) ==
          image_of({1, 1}, 3, Words{0, 21845, 65535}));
}

TEST_CASE("BMP is stored bottom row first") {
    CHECK(decode(bmp_file()) == image_of({2, 2}, 3, Bytes{255, 0, 0, 0, 255, 0, 0, 0, 255, 255, 255, 255}));
}

TEST_CASE("JPEG, baseline and progressive") {
    const Image picture = random_image({19, 11}, GENERATE(1, 3), SampleType::u8);
    CHECK(largest_difference(decode(jpeg_file(picture, {.progressive = GENERATE(false, true)})), picture) <=
          4);
}

TEST_CASE("CMYK becomes RGB") {
    const Image expected = image_of({1, 1}, 3, Bytes{128, 64, 0});
    CHECK(largest_difference(decode(jpeg_file(image_of({1, 1}, 4, Bytes{255, 128, 0, 128}))), expected) <= 1);
    const Image inks = image_of({1, 1}, 4, Bytes{0, 127, 255, 127});
    CHECK(largest_difference(decode(tiff_file(inks, {.photometric = PHOTOMETRIC_SEPARATED})), expected) <= 1);
}

TEST_CASE("every orientation is turned upright") {
    const std::vector<Bytes> upright{{10, 20, 30, 40, 50, 60}, {30, 20, 10, 60, 50, 40},
                                     {60, 50, 40, 30, 20, 10}, {40, 50, 60, 10, 20, 30},
                                     {10, 40, 20, 50, 30, 60}, {40, 10, 50, 20, 60, 30},
                                     {60, 30, 50, 20, 40, 10}, {30, 60, 20, 50, 10, 40}};
    const Image stored = image_of({3, 2}, 1, upright[0]);
    for (int orientation = 1; orientation <= 8; ++orientation) {
        CAPTURE(orientation);
        const Image expected =
            image_of(orientation < 5 ? Size{3, 2} : Size{2, 3}, 1, upright[orientation - 1]);
        CHECK(largest_difference(decode(jpeg_file(stored, {.orientation = orientation})), expected) <= 2);
        CHECK(decode(tiff_file(stored, {.orientation = orientation})) == expected);
    }
}

TEST_CASE("TIFF keeps its depth in every layout") {
    const Image picture =
        random_image({37, 19}, GENERATE(1, 3), GENERATE(SampleType::u8, SampleType::u16, SampleType::f32));
    for (const TiffLayout& layout :
         {TiffLayout{}, TiffLayout{.big_endian = true, .lzw = true}, TiffLayout{.tiled = true},
          TiffLayout{.tiled = true, .planar = true}, TiffLayout{.planar = true}})
        CHECK(decode(tiff_file(picture, layout)) == picture);
}

TEST_CASE("TIFF drops alpha and turns a negative round") {
    CHECK(decode(tiff_file(image_of({2, 1}, 4, Words{1, 2, 3, 4, 5, 6, 7, 8}))) ==
          image_of({2, 1}, 3, Words{1, 2, 3, 5, 6, 7}));
    CHECK(decode(tiff_file(image_of({2, 1}, 1, Words{0, 35}), {.photometric = PHOTOMETRIC_MINISWHITE})) ==
          image_of({2, 1}, 1, Words{65535, 65500}));
}

TEST_CASE("the reference files, where they are at hand", "[.reference-files]") {
    const std::filesystem::path formats = "../shared/data/formats";
    skip_unless(exists(formats), "there is no " + formats.string());
    for (const auto& entry : std::filesystem::directory_iterator(formats / "pngsuite")) {
        const std::filesystem::path& path = entry.path();
        std::string name = path.filename().string();
        CAPTURE(name);
        // The fourth letter marks the interlaced twin of a file.
        if (name.starts_with("basi") || (name.starts_with('s') && name[3] == 'i'))
            CHECK(io::read_picture(path) == io::read_picture(path.parent_path() / name.replace(3, 1, "n")));
        else if (name.ends_with(".png"))
            CHECK_NOTHROW(io::read_picture(path));
    }
    const auto read = [&](const std::string& name) { return io::read_picture(formats / "jpeg" / name); };
    CHECK(largest_difference(read("jpg-cmyk-1.jpg"), read("jpg-cmyk-1.png")) <= 2);
    CHECK(largest_difference(read("jpg-progressive.jpg"), read("jpg-progressive.png")) <= 2);
    CHECK(read("Landscape_6.jpg").size() == read("Landscape_1.jpg").size());
}

template <class A, class B>
std::pair<Image, Image> pair_of(const std::vector<A>& a, const std::vector<B>& b) {
    const Folder folder;
    const Size size{static_cast<int>(a.size()), 1};
    return io::read_pair(folder.file(tiff_file(image_of(size, 1, a)), "a"),
                         folder.file(tiff_file(image_of(size, 1, b)), "b"));
}

TEST_CASE("a pair is stretched so that white is white in both") {
    SECTION("10 and 12 bits") {
        CHECK(samples_of<std::uint16_t>(pair_of(Words{341, 1023}, Words{341, 1023}).first) ==
              Words{21845, 65535});
        CHECK(samples_of<std::uint16_t>(pair_of(Words{1365, 4095}, Words{1365, 4095}).second) ==
              Words{21845, 65535});
    }
    SECTION("a bright spot in one image does not split the factor") {
        const auto [a, b] = pair_of(Words{819, 1000}, Words{819, 1100});
        CHECK(a.at<std::uint16_t>(0, 0) == 13107);
        CHECK(b.at<std::uint16_t>(0, 0) == 13107);
    }
    SECTION("12 bits beside 8 or 16") {
        CHECK(samples_of<std::uint16_t>(pair_of(Bytes{85, 255}, Words{1365, 4095}).second) ==
              Words{21845, 65535});
        const auto [a, b] = pair_of(Words{21845, 65535}, Words{1365, 4095});
        CHECK(a == b);
    }
    SECTION("a dark 16-bit picture stays as dark as its 8-bit partner") {
        CHECK(samples_of<std::uint16_t>(pair_of(Bytes{5, 10}, Words{1285, 2570}).second) ==
              Words{1285, 2570});
    }
    SECTION("one hot pixel decides nothing") {
        Words words(2000, 341);
        words[7] = 65535;
        const Image stretched = pair_of(words, words).first;
        CHECK(stretched.at<std::uint16_t>(0, 0) == 21845);
        CHECK(stretched.at<std::uint16_t>(7, 0) == 65535);
        std::vector<float> floats(2000, 0.25f);
        floats[7] = 65504;
        CHECK(samples_of<float>(pair_of(floats, floats).first) == floats);
    }
    SECTION("floats that count to 255, but not floats with a highlight") {
        CHECK(pair_of(std::vector{51.0f, 255.0f}, Bytes{51, 255}).first.at<float>(0, 0) == Approx(0.2));
        const std::vector highlight{0.1f, 0.1f, 0.1f, 5.0f};
        CHECK(samples_of<float>(pair_of(highlight, highlight).first) == highlight);
    }
}

} // namespace
} // namespace parallax::test
