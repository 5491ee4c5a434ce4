// Outputs under Linux's limits, links and permissions.
#include "io/fixtures.hpp"
#include "support/catch.hpp"

#include <parallax/io.hpp>

#include <sys/resource.h>

#include <csignal>

namespace parallax::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE("a write that runs out of room leaves the old file and nothing else") {
    const Folder folder;
    const fs::path path = folder.file("old", "flow.flo");
    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit tight{1000, usual.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &tight);
    std::string message;
    try {
        io::write_flow(path, Image({20, 20}, 2, SampleType::f32));
    } catch (const Error& error) {
        message = error.what();
    }
    setrlimit(RLIMIT_FSIZE, &usual);
    CHECK_THAT(message, mentions("flow.flo: cannot write"));
    CHECK(read_bytes(path) == "old");
    CHECK(folder.file_count() == 1);
}

TEST_CASE("overwriting keeps a link and the file's permissions") {
    const Folder folder;
    const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(folder.file("old", "target"), private_file);
    fs::create_symlink("target", folder / "link");
    io::write_text(folder / "link", "new");
    CHECK(read_bytes(folder / "target") == "new");
    CHECK(fs::status(folder / "target").permissions() == private_file);
}

} // namespace
} // namespace parallax::test
