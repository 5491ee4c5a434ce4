// Bytes to and from the file system. Errors name the file.
#pragma once

#include "core/fail.hpp"
#include "os/pending_file.hpp"

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace parallax::io {

template <class... Parts>
[[noreturn]] void fail_file(const std::filesystem::path& path, const Parts&... parts) {
    fail(Error::Kind::file, path.string(), ": ", parts...);
}

/// "No such file or directory": in the C library's words where it has any, so that they are alike everywhere.
std::string reason_for(std::error_code code);

/// "cannot read: No such file or directory".
[[noreturn]] void cannot(std::string_view verb, const std::filesystem::path& path, std::error_code code);

/// Returns what `work` does, and reports the operating system's errors with `cannot`.
template <class Work>
auto attempt(std::string_view verb, const std::filesystem::path& path, const Work& work) try {
    return work();
} catch (const std::system_error& error) {
    cannot(verb, path, error.code());
}

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// A file's bytes. It is mapped, so that refusing a huge one from its header costs nothing; a pipe is read.
class InputFile {
public:
    explicit InputFile(const std::filesystem::path& path);
    InputFile(const InputFile&) = delete;
    InputFile& operator=(const InputFile&) = delete;

    std::string_view bytes() const { return bytes_; }

private:
    std::shared_ptr<const char> mapping_;
    std::string piped_;
    std::string_view bytes_;
};

/// An os::PendingFile: it takes the place of `path` only when it is committed.
class OutputFile {
public:
    explicit OutputFile(const std::filesystem::path& path);
    /// Writes in place to something that is open already.
    OutputFile(std::filesystem::path name, os::File open);

    const os::File& file() const { return pending_.file(); }
    void write(std::string_view bytes);
    void commit();

private:
    std::filesystem::path path_;
    os::PendingFile pending_;
};

void check_writable(const std::filesystem::path& path);
void write_whole(const std::filesystem::path& path, std::string_view bytes);

} // namespace parallax::io
