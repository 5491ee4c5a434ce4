#include "io/clip/byte_stream.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

namespace parallax::io {

void widen_pipe(int descriptor) {
    constexpr int most_without_privilege = 1 << 20;
    fcntl(descriptor, F_SETPIPE_SZ, most_without_privilege);
}

ByteStream::ByteStream(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : path.string()),
      file_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                        : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    struct stat status {};
    if (!file_ || fstat(file_.get(), &status) != 0)
        cannot("read", name_);
    if (isatty(file_.get()))
        fail_file(name_, "is a terminal; pipe YUV4MPEG into it");
    widen_pipe(file_.get());
    if (S_ISREG(status.st_mode)) {
        origin_ = std::min(lseek(file_.get(), 0, SEEK_CUR), status.st_size);
        file_size_ = status.st_size - origin_;
    }
}

std::string_view ByteStream::peek(std::size_t count) {
    std::string head(count, '\0');
    head.resize(read(head, {}));
    return peeked_ = std::move(head);
}

std::size_t ByteStream::read_some(std::span<char> target, const std::stop_token& stop) {
    if (!peeked_.empty()) {
        const std::size_t count = peeked_.copy(target.data(), target.size());
        peeked_.erase(0, count);
        return count;
    }
    constexpr int patience_ms = 100;
    while (!stop.stop_requested()) {
        if (pollfd wanted{file_.get(), POLLIN}; !file_size_ && poll(&wanted, 1, patience_ms) <= 0)
            continue;
        if (const ssize_t count = ::read(file_.get(), target.data(), target.size()); count >= 0)
            return count;
        if (errno != EINTR && errno != EAGAIN)
            cannot("read", name_);
    }
    return 0;
}

std::size_t ByteStream::read(std::span<char> target, const std::stop_token& stop) {
    std::size_t done = 0;
    for (std::size_t count = 1; count > 0 && done < target.size(); done += count)
        count = read_some(target.subspan(done), stop);
    return done;
}

std::string ByteStream::read_line(const std::stop_token& stop) {
    constexpr std::size_t longest = 1024;
    std::string line;
    for (char letter = 0; letter != '\n' && line.size() < longest && read_some({&letter, 1}, stop) == 1;)
        line += letter;
    return line;
}

std::optional<std::size_t> ByteStream::skip(std::size_t count) {
    const off_t end = lseek(file_.get(), static_cast<off_t>(count), SEEK_CUR);
    if (end < 0 || end - origin_ > file_size_.value_or(0))
        return std::nullopt;
    return end - origin_ - count;
}

bool ByteStream::read_at(std::size_t offset, std::span<char> target) const {
    return pread(file_.get(), target.data(), target.size(), static_cast<off_t>(origin_ + offset)) ==
           std::ssize(target);
}

void ByteStream::rewind_to(std::size_t offset) {
    if (!file_size_)
        fail_file(name_, "a pipe cannot go back to an earlier frame");
    lseek(file_.get(), static_cast<off_t>(origin_ + offset), SEEK_SET);
}

} // namespace parallax::io
