// A file or a pipe that is read in order, by a thread that can be asked to stop waiting.
#pragma once

#include "io/file.hpp"

#include <optional>
#include <span>
#include <stop_token>

namespace parallax::io {

class ByteStream {
public:
    /// "-" is standard input.
    explicit ByteStream(const std::filesystem::path& path);

    /// For messages.
    const std::string& name() const { return name_; }

    /// The first bytes, which are still to be read.
    std::string_view peek(std::size_t count);
    /// What has arrived, and nothing only at the end or when stopped.
    std::size_t read_some(std::span<char> target, const std::stop_token& stop);
    /// Less than all only at the end, or when stopped.
    std::size_t read(std::span<char> target, const std::stop_token& stop);
    /// With its newline, if one comes soon enough.
    std::string read_line(const std::stop_token& stop);

    /// A pipe has none, and the rest is only for files.
    std::optional<std::size_t> file_size() const { return file_size_; }
    /// Returns where the bytes are; nothing if the file ends before they do.
    std::optional<std::size_t> skip(std::size_t count);
    /// On any thread. False unless all were read.
    bool read_at(std::size_t offset, std::span<char> target) const;
    /// Refuses a pipe.
    void rewind_to(std::size_t offset);

private:
    std::string name_;
    os::File file_;
    std::optional<std::size_t> file_size_;
    /// Standard input need not begin at the start of its file.
    std::size_t origin_ = 0;
    std::string peeked_;
};

} // namespace parallax::io
