// Names and replacing, which each operating system does in its own way.
#include "io/fixtures.hpp"
#include "support/catch.hpp"

#include <parallax/clip.hpp>

namespace parallax::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE("a name may have letters from any script, and from beyond 16 bits") {
    const Folder folder;
    const fs::path place = folder / "" / fs::path(u8"d\u00e9j\u00e0 \u89c6\u5dee \U0001F3A5");
    fs::create_directory(place);
    const Image picture = random_image({5, 3}, 3, SampleType::u8);
    const std::vector files{place / u8"\u043a\u0430\u0434\u04401.png",
                            place / u8"\u043a\u0430\u0434\u04402.png"};
    for (const fs::path& file : files)
        io::write_picture(file, picture);
    CHECK(read_bytes(files[0]).starts_with("\x89PNG\r\n"));
    CHECK(io::read_picture(files[1]) == picture);
    CHECK(io::ClipReader(place).files() == files);
    CHECK(io::ClipReader(place / u8"\u043a\u0430\u0434\u0440%d.png").files() == files);
    CHECK_THROWS_WITH(io::read_picture(place / u8"\u89c6"),
                      mentions("\xe8\xa7\x86: cannot read: No such file"));
}

TEST_CASE("an output replaces the old file only when it is finished, and leaves nothing else") {
    const Folder folder;
    const fs::path path = folder.file("old", "clip.y4m");
    const bool finishes = GENERATE(false, true);
    {
        io::VideoWriter writer(path, {});
        writer.write(random_image({4, 2}, 3, SampleType::u8));
        CHECK(read_bytes(path) == "old");
        if (finishes)
            writer.finish();
    }
    CHECK(read_bytes(path).starts_with(finishes ? "YUV4MPEG2" : "old"));
    CHECK(folder.file_count() == 1);
}

TEST_CASE("decoding a frame does not move the reader of its video") {
    const Folder folder;
    const std::string header = "YUV4MPEG2 W1 H1 Cmono XCOLORRANGE=FULL\n";
    io::ClipReader reader(folder.file(header + "FRAME\naFRAME\nbFRAME\nc"));
    const io::Frame first = reader.next().value();
    reader.next();
    CHECK(first.decode().samples<std::uint8_t>()[0] == 'a');
    CHECK(reader.next().value().decode().samples<std::uint8_t>()[0] == 'c');
}

} // namespace
} // namespace parallax::test
