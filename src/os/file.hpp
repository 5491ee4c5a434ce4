// Open files, pipes and devices, as bytes. A call that fails throws std::system_error.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string_view>
#include <utility>

namespace parallax::os {

class File {
public:
    /// Takes over a descriptor or a HANDLE. Neither is ever -1.
    explicit File(std::intptr_t native = -1) : native_(native) {}
    File(File&& other) noexcept : native_(std::exchange(other.native_, -1)) {}
    File& operator=(File&& other) noexcept {
        std::swap(native_, other.native_);
        return *this;
    }
    ~File();

    /// Refuses a folder.
    static File open_to_read(const std::filesystem::path& path);
    /// Closing these leaves the process's own streams open.
    static File standard_input();
    static File standard_output();

    std::intptr_t native() const { return native_; }
    bool is_terminal() const;
    bool is_pipe() const;
    /// Only a regular file has one.
    std::optional<std::size_t> size() const;

    /// What has arrived, and nothing only at the end or when stopped.
    std::size_t read_some(std::span<char> target, const std::stop_token& stop = {}) const;
    /// On any thread, and without moving the position. False unless all were read.
    bool read_at(std::size_t offset, std::span<char> target) const;
    /// The first `size` bytes, which stay readable after the file is closed.
    std::shared_ptr<const char> map(std::size_t size) const;
    void write(std::string_view bytes) const;
    /// As fseek does. Returns the new position, or -1 for a pipe.
    std::int64_t seek(std::int64_t offset, int whence) const;
    /// By default a pipe holds 64 KiB or less, so a frame costs fifty switches between the processes at its
    /// ends. This asks for more, where the system allows it.
    void widen_pipe() const;
    /// Unlike the destructor, this reports a failure: network file systems find a full disk as late as this.
    void close();

private:
    std::intptr_t native_;
};

} // namespace parallax::os
