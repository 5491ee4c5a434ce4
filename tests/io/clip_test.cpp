#include "io/fixtures.hpp"
#include "support/catch.hpp"

#include <parallax/clip.hpp>
#include <parallax/engine.hpp>

#include <random>

namespace parallax::test {
namespace {

std::vector<Image> frames_of(const std::filesystem::path& source) {
    io::ClipReader reader(source);
    std::vector<Image> frames;
    while (const std::optional<io::Frame> frame = reader.next())
        frames.push_back(frame->decode());
    return frames;
}

int largest_difference(const Image& a, const Image& b) {
    int largest = 0;
    for (std::size_t i = 0; i < a.bytes().size(); ++i)
        largest = std::max(largest, std::abs(a.samples<std::uint8_t>()[i] - b.samples<std::uint8_t>()[i]));
    return largest;
}

} // namespace

TEST_CASE("seeded frames of any size read back from YUV4MPEG") {
    const Folder folder;
    std::mt19937 generator(1);
    for (int round = 0; round < 24; ++round) {
        const Size size{1 + static_cast<int>(generator() % 40), 1 + static_cast<int>(generator() % 40)};
        const Image frame = random_image(size, 3, SampleType::u8);
        io::VideoWriter writer(folder / "a.y4m", {.frame_rate = {round + 1, 7}});
        writer.write(frame);
        writer.write(frame);
        writer.finish();
        CHECK(io::ClipReader(folder / "a.y4m").format().frame_rate.numerator == round + 1);
        CHECK(largest_difference(frames_of(folder / "a.y4m").at(1), frame) <= 2);
    }
}

TEST_CASE("YUV4MPEG written out by hand") {
    const Folder folder;
    const auto decoded = [&](const std::string& tags, const std::string& planes) {
        return frames_of(folder.file("YUV4MPEG2 " + tags + "\nFRAME Ip\n" + from_hex(planes))).at(0);
    };
    using Bytes = std::vector<std::uint8_t>;
    CHECK(samples_of<std::uint8_t>(decoded("W3 H1", "10 eb 51 80 5a 80 f0")) ==
          Bytes{0, 0, 0, 255, 255, 255, 254, 0, 0});
    CHECK(samples_of<std::uint8_t>(decoded("W1 H1 C444 XCOLORRANGE=FULL", "10 80 80")) == Bytes{16, 16, 16});
    CHECK(samples_of<std::uint8_t>(decoded("H1 W2 Cmono", "10 eb")) == Bytes{16, 235});
    CHECK(decoded("W1 H1 C422p10", "ac 03 00 02 00 02").at<std::uint16_t>(0, 0, 1) == 65535);
    CHECK_THROWS_WITH(decoded("W16385 H1", ""), mentions("too large"));
    CHECK_THROWS_WITH(decoded("W10000 H10000 C444p16", "00"), mentions("frame 0") && mentions("truncated"));
    CHECK_THROWS_WITH(decoded("W1 H1 C410", ""), mentions("410"));
}

TEST_CASE("4:2:0 of an odd size passes through unchanged") {
    const Folder folder;
    const std::string frame = "FRAME\n" + from_hex("50 60 70 80 90 a0 58 68 78  70 80 90 78  88 7a 72 90");
    io::ClipReader reader(folder.file("YUV4MPEG2 W3 H3 C420mpeg2\n" + frame));
    io::VideoWriter writer(folder / "out.y4m", reader.format());
    writer.write(reader.next().value().decode());
    writer.finish();
    CHECK(read_bytes(folder / "out.y4m").ends_with("C420mpeg2 XCOLORRANGE=LIMITED\n" + frame));
}

TEST_CASE("depth, range and chroma pass through YUV4MPEG") {
    const Folder folder;
    const std::string tags = GENERATE("C422p10 XCOLORRANGE=FULL\n", "C420p12 XCOLORRANGE=LIMITED\n");
    const std::string frame =
        "FRAME\n" + from_hex(tags[3] == '2' ? "41 02 93 01  11 02  d7 01" : "41 08 93 07  11 08  d7 07");
    io::ClipReader reader(folder.file("YUV4MPEG2 W2 H1 " + tags + frame));
    io::VideoWriter writer(folder / "out.y4m", reader.format());
    writer.write(reader.next().value().decode());
    writer.finish();
    CHECK(read_bytes(folder / "out.y4m").ends_with(tags + frame));
}

TEST_CASE("a reader seeks both ways, and past the end") {
    const Folder folder;
    io::ClipReader reader(folder.file("YUV4MPEG2 W1 H1 F2:1 Cmono\nFRAME\n0FRAME Ip\n1FRAME\n2"));
    for (const int number : {2, 0, 1, 1}) {
        reader.seek(number);
        const io::Frame frame = reader.next().value();
        CHECK(frame.decode().at<std::uint8_t>(0, 0) == '0' + number);
        CHECK(frame.time == number / 2.0);
    }
    reader.seek(9);
    CHECK_FALSE(reader.next());
}

TEST_CASE("YUV4MPEG cut short anywhere but between frames is refused by name") {
    const Folder folder;
    const std::string header = "YUV4MPEG2 W2 H2 F25:1 C420jpeg\n";
    const std::string frame = "FRAME\n123456";
    const std::string whole = header + frame + frame;
    for (std::size_t length = 0; length <= whole.size(); ++length) {
        const std::filesystem::path path = folder.file(whole.substr(0, length));
        if (length >= header.size() && (length - header.size()) % frame.size() == 0)
            CHECK(frames_of(path).size() == (length - header.size()) / frame.size());
        else
            CHECK_THROWS_WITH(frames_of(path), mentions(path.string()));
    }
}

TEST_CASE("a video that is not finished leaves no file") {
    const Folder folder;
    {
        io::VideoWriter writer(folder / "a.y4m", {});
        writer.write(Image({2, 2}, 1, SampleType::u8));
        CHECK_THROWS_WITH(writer.write(Image({3, 2}, 1, SampleType::u8)), mentions("3x2"));
    }
    CHECK(folder.file_count() == 0);
}

TEST_CASE("a reader that has been moved from says so") {
    const Folder folder;
    io::ClipReader reader(folder.file("YUV4MPEG2 W1 H1 Cmono\nFRAME\n1"));
    const io::ClipReader successor(std::move(reader));
    CHECK(successor.frame_count() == 1);
    CHECK_THROWS_WITH(reader.next(), mentions("moved from")); // NOLINT(bugprone-use-after-move)
}

TEST_CASE("a video's planes are loaded into the allocator's memory") {
    const Folder folder;
    io::ClipReader reader(folder.file("YUV4MPEG2 W2 H1 Cmono\nFRAME\nab"));
    const auto memory = std::make_shared<std::array<std::byte, 2>>();
    reader.set_allocator([&](std::size_t bytes) {
        REQUIRE(bytes == 2);
        return std::shared_ptr<std::byte>(memory, memory->data());
    });
    CHECK(reader.next().value().load().view.data == memory->data());
    CHECK(*memory == std::array{std::byte{'a'}, std::byte{'b'}});
}

TEST_CASE("an array is written with its own type and shape") {
    const Folder folder;
    const auto samples = std::make_shared<std::string>("abcdefghijklmnopqrstuvwx");
    const std::shared_ptr<std::byte> memory(samples, reinterpret_cast<std::byte*>(samples->data()));
    const bool planar = GENERATE(false, true);
    io::write_array(folder / "a.npy", {memory, {3, 1}, 4, SampleFormat::f16, planar});
    const std::string file = read_bytes(folder / "a.npy");
    CHECK_THAT(file, mentions("'<f2'") && mentions(planar ? "(4, 1, 3)" : "(1, 3, 4)"));
    CHECK(file.substr(128) == *samples);
    CHECK_THROWS_WITH(io::write_array(folder / "b.npy", {}), mentions("empty"));
}

TEST_CASE("digits after a point are a fraction or a count, and a doubt is told") {
    using Names = std::vector<std::string>;
    const auto [names, doubt] =
        GENERATE(std::pair<Names, std::string>{{"t9.95", "t10", "t10.05", "t10.1", "t10.15"}, ""},
                 std::pair<Names, std::string>{{"1700000000.15", "1700000000.2"}, ""},
                 std::pair<Names, std::string>{{"plate.999", "plate.1000"}, ""},
                 std::pair<Names, std::string>{{"1-9", "2-1", "a-1", "b-0"}, ""},
                 std::pair<Names, std::string>{{"z-1", "z-2", "z0"}, "hyphen in z-2"},
                 std::pair<Names, std::string>{{"t0,5", "t0,25"}, "a comma"},
                 std::pair<Names, std::string>{{"0.25", "0.5", "0.75"}, "a fraction, so 0.25"},
                 std::pair<Names, std::string>{{"1.2", "1.10", "2.1"}, "a count, so 1.2"});
    const Folder folder;
    std::vector<std::filesystem::path> files;
    files.reserve(names.size());
    for (const std::string& name : names)
        files.push_back(folder.file("", name + ".png"));
    for (const char* backup : {"1.png.bak", "2.png~", "3.png_original", "4.old"})
        folder.file("\x89PNG", backup);
    const io::ClipReader reader(folder / "");
    CHECK(reader.files() == files);
    CHECK(reader.doubt().empty() == doubt.empty());
    CHECK_THAT(reader.doubt(), mentions(doubt));
}

TEST_CASE("sequences are found in natural order") {
    const Folder folder;
    const std::vector<std::string> names{"a2.JPG", "A9.png", "a10.png", "a011.png", "b.1.png"};
    for (const std::string& name : names)
        folder.file("", name);
    folder.file("", ".hidden.png");
    folder.file("BM is not a picture", "notes.txt");
    const io::ClipReader reader(folder / "");
    std::vector<std::string> found;
    for (const std::filesystem::path& file : reader.files())
        found.push_back(file.filename().string());
    CHECK(found == names);
    CHECK(io::ClipReader(folder / "a%03d.png").files() == std::vector{folder / "a011.png"});

    folder.file("", "a3.flo");
    CHECK(io::files_in(folder / "") == reader.files());
    CHECK(io::files_in(folder / "", io::Content::flow).at(1) == folder / "a3.flo");

    CHECK(io::numbered("50%/%%%04d.flo", 12) == "50%/%0012.flo");
    CHECK(io::numbered("%d%s%n", 123456) == "123456%s%n");
    CHECK_FALSE(io::numbered("%d-%d", 1));
    CHECK_FALSE(io::numbered("100%", 1));
    CHECK_FALSE(io::numbered("my%20depth.png", 1));
    CHECK(io::numbered("my%20depth%02d.png", 1) == "my%20depth01.png");

    folder.file("RIFF", "a3.Avif");
    CHECK_THROWS_WITH(io::ClipReader(folder / ""), mentions("a3.Avif") && mentions("not read"));
}

} // namespace parallax::test
