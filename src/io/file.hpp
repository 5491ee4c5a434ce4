// Bytes to and from the file system. Errors name the file.
#pragma once

#include "core/fail.hpp"

#include <cerrno>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace parallax::io {

template <class... Parts>
[[noreturn]] void fail_file(const std::filesystem::path& path, const Parts&... parts) {
    fail(Error::Kind::file, path.string(), ": ", parts...);
}

/// "cannot read: No such file or directory".
[[noreturn]] void cannot(std::string_view verb, const std::filesystem::path& path, int code = errno);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Owns a file descriptor; -1 is none.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    int get() const { return number_; }
    int release() { return std::exchange(number_, -1); }
    explicit operator bool() const { return number_ >= 0; }

private:
    int number_;
};

/// A file's bytes. It is mapped, so that refusing a huge one from its header costs nothing; a pipe is read.
class InputFile {
public:
    explicit InputFile(const std::filesystem::path& path);
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;
    ~InputFile();

    std::string_view bytes() const { return bytes_; }

private:
    void* mapping_ = nullptr;
    std::string piped_;
    std::string_view bytes_;
};

/// A file that takes the place of `path`, or of what that links to, only when it is committed. Until then it
/// has no name, so that not even a killed process leaves a part behind; on a file system that cannot do that,
/// it has a hidden one. A pipe, a device or an open descriptor such as /dev/stdout is written in place.
class OutputFile {
public:
    explicit OutputFile(const std::filesystem::path& path);
    /// Writes in place to something that is open already.
    OutputFile(std::filesystem::path name, Descriptor open);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    int descriptor() const { return file_.get(); }
    void write(std::string_view bytes);
    void commit();

private:
    std::filesystem::path path_;
    /// Both are empty for a file that is written in place.
    std::filesystem::path target_;
    std::filesystem::path temporary_;
    Descriptor file_;
    bool nameless_ = false;
};

void check_writable(const std::filesystem::path& path);
void write_whole(const std::filesystem::path& path, std::string_view bytes);

} // namespace parallax::io
