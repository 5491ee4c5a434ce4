#include "io/clip/byte_stream.hpp"

#include <algorithm>
#include <cstdio>

namespace parallax::io {

ByteStream::ByteStream(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : path.string()) {
    attempt("read", name_, [&] {
        file_ = path == "-" ? os::File::standard_input() : os::File::open_to_read(path);
        if (const std::optional<std::size_t> size = file_.size()) {
            origin_ = std::min<std::size_t>(file_.seek(0, SEEK_CUR), *size);
            file_size_ = *size - origin_;
        }
    });
    if (file_.is_terminal())
        fail_file(name_, "is a terminal; pipe YUV4MPEG into it");
    file_.widen_pipe();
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
    return attempt("read", name_, [&] { return file_.read_some(target, stop); });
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
    const std::int64_t end = file_.seek(static_cast<std::int64_t>(count), SEEK_CUR);
    if (end < 0 || end - origin_ > file_size_.value_or(0))
        return std::nullopt;
    return end - origin_ - count;
}

bool ByteStream::read_at(std::size_t offset, std::span<char> target) const {
    return file_.read_at(origin_ + offset, target);
}

void ByteStream::rewind_to(std::size_t offset) {
    if (!file_size_)
        fail_file(name_, "a pipe cannot go back to an earlier frame");
    file_.seek(static_cast<std::int64_t>(origin_ + offset), SEEK_SET);
}

} // namespace parallax::io
