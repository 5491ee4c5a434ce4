// Pipes, devices and locks as Windows has them.
#include "io/fixtures.hpp"
#include "support/catch.hpp"

#include <parallax/clip.hpp>

#include <windows.h>

#include <future>

namespace parallax::test {
namespace {

using namespace std::chrono_literals;

/// Puts a pipe in the place of standard input, for its lifetime.
class InputPipe {
public:
    InputPipe() {
        REQUIRE(CreatePipe(&reading_, &writing_, nullptr, 0));
        SetStdHandle(STD_INPUT_HANDLE, reading_);
    }
    InputPipe(const InputPipe&) = delete;
    InputPipe& operator=(const InputPipe&) = delete;
    ~InputPipe() {
        SetStdHandle(STD_INPUT_HANDLE, usual_);
        CloseHandle(reading_);
        close();
    }

    void write(std::string_view bytes) const {
        DWORD count = 0;
        REQUIRE(WriteFile(writing_, bytes.data(), static_cast<DWORD>(bytes.size()), &count, nullptr));
    }
    void close() {
        if (writing_)
            CloseHandle(std::exchange(writing_, nullptr));
    }

private:
    HANDLE usual_ = GetStdHandle(STD_INPUT_HANDLE);
    HANDLE reading_ = nullptr;
    HANDLE writing_ = nullptr;
};

constexpr std::string_view header = "YUV4MPEG2 W4 H1 Cmono XCOLORRANGE=FULL\n";

TEST_CASE("a pipe's line ends and Ctrl-Z are samples like any other, and an empty write is not its end") {
    InputPipe pipe;
    pipe.write(header);
    pipe.write("");
    pipe.write("FRAME\n\r\n\x1a\n");
    pipe.close();
    io::ClipReader reader("-");
    const Image frame = reader.next().value().decode();
    const std::array<std::uint8_t, 4> expected{'\r', '\n', 0x1a, '\n'};
    for (int x = 0; x < 4; ++x)
        CHECK(frame.at<std::uint8_t>(x, 0) == expected.at(x));
    CHECK(!reader.next());
    CHECK(reader.damage().empty());
}

TEST_CASE("a reader that waits for a pipe can be stopped") {
    const InputPipe pipe;
    pipe.write(header);
    pipe.write("FRAME\nabcd");
    io::ClipReader reader("-");
    REQUIRE(reader.next());
    std::stop_source stop;
    std::future<bool> has_frame =
        std::async(std::launch::async, [&] { return reader.next(stop.get_token()).has_value(); });
    CHECK(has_frame.wait_for(100ms) == std::future_status::timeout);
    stop.request_stop();
    CHECK(!has_frame.get());
}

TEST_CASE("NUL takes any result") {
    CHECK_NOTHROW(io::check_output("NUL", io::Content::flow));
    CHECK(io::write_flow("nul", Image({2, 2}, 2, SampleType::f32)) == 0);
}

TEST_CASE("an output that Windows will not allow is refused before the work") {
    const Folder folder;
    CHECK_THROWS_WITH(io::check_output(folder / "what?.flo", io::Content::flow), mentions("cannot write"));

    const std::filesystem::path path = folder.file("old", "held.flo");
    const HANDLE held =
        CreateFileW(path.c_str(), GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, nullptr);
    CHECK_THROWS_WITH(io::check_output(path, io::Content::flow), mentions("held.flo: cannot write"));
    CloseHandle(held);
    CHECK(read_bytes(path) == "old");
    CHECK(folder.file_count() == 1);
}

} // namespace
} // namespace parallax::test
