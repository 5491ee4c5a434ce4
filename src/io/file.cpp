#include "io/file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>

namespace parallax::io {
namespace {

namespace fs = std::filesystem;

struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using Stream = std::unique_ptr<std::FILE, Close>;

[[noreturn]] void cannot(std::string_view verb, const fs::path& path, int code = errno) {
    fail_file(path, "cannot ", verb, ": ", std::generic_category().message(code));
}

void write_and_close(Stream stream, std::string_view bytes, const fs::path& path) {
    if (!stream || std::fwrite(bytes.data(), 1, bytes.size(), stream.get()) != bytes.size() ||
        std::fclose(stream.release()) != 0)
        cannot("write", path);
}

/// The status of what is there now, which must be something that may be overwritten.
fs::file_status existing_output(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (!fs::status_known(status))
        cannot("write", path, error.value());
    if (fs::is_directory(status))
        cannot("write", path, EISDIR);
    if (fs::exists(status) && access(path.c_str(), W_OK) != 0)
        cannot("write", path);
    return status;
}

/// A new file beside `path`, or beside what it links to, that is removed unless it takes its place.
class Replacement {
public:
    explicit Replacement(const fs::path& path)
        : path_(path), target_(fs::exists(path) ? fs::canonical(path) : path),
          temporary_(target_.parent_path() / concat(".parallax-", getpid(), '-', std::random_device()())),
          stream_(std::fopen(temporary_.c_str(), "wbxe")) {
        if (!stream_)
            cannot("write", path);
    }
    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;
    ~Replacement() { std::remove(temporary_.c_str()); }

    void commit(std::string_view bytes, fs::file_status replaced) {
        if (fs::exists(replaced))
            fchmod(fileno(stream_.get()), static_cast<mode_t>(replaced.permissions()));
        write_and_close(std::move(stream_), bytes, path_);
        if (std::rename(temporary_.c_str(), target_.c_str()) != 0)
            cannot("write", path_);
    }

private:
    fs::path path_;
    fs::path target_;
    fs::path temporary_;
    Stream stream_;
};

} // namespace

InputFile::InputFile(const fs::path& path) {
    const Stream stream(std::fopen(path.c_str(), "rbe"));
    struct stat status {};
    if (!stream || fstat(fileno(stream.get()), &status) != 0)
        cannot("read", path);
    if (S_ISDIR(status.st_mode))
        cannot("read", path, EISDIR);

    if (S_ISFIFO(status.st_mode)) {
        std::array<char, 65536> block{};
        while (const std::size_t count = std::fread(block.data(), 1, block.size(), stream.get()))
            piped_.append(block.data(), count);
        bytes_ = piped_;
    } else if (status.st_size > 0) {
        const auto size = static_cast<std::size_t>(status.st_size);
        mapping_ = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fileno(stream.get()), 0);
        if (mapping_ == MAP_FAILED)
            cannot("read", path);
        bytes_ = {static_cast<const char*>(mapping_), size};
    }
}

InputFile::~InputFile() {
    if (mapping_)
        munmap(mapping_, bytes_.size());
}

void check_writable(const fs::path& path) {
    // Only creating a file shows whether one can be created.
    if (!fs::is_other(existing_output(path)))
        const Replacement trial(path);
}

void write_whole(const fs::path& path, std::string_view bytes) {
    const fs::file_status status = existing_output(path);
    if (fs::is_other(status))
        write_and_close(Stream(std::fopen(path.c_str(), "wbe")), bytes, path);
    else
        Replacement(path).commit(bytes, status);
}

} // namespace parallax::io
