// Bytes to and from the file system. Errors name the file.
#pragma once

#include "core/fail.hpp"

#include <filesystem>
#include <string>
#include <string_view>

namespace parallax::io {

template <class... Parts>
[[noreturn]] void fail_file(const std::filesystem::path& path, const Parts&... parts) {
    fail(Error::Kind::file, path.string(), ": ", parts...);
}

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

void check_writable(const std::filesystem::path& path);

/// Through a temporary file and a rename. A pipe or a device is written in place.
void write_whole(const std::filesystem::path& path, std::string_view bytes);

} // namespace parallax::io
