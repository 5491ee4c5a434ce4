#include "os/file.hpp"

#include "os/linux/errors.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace parallax::os {
namespace {

int descriptor_of(const File& file) {
    return static_cast<int>(file.native());
}

struct stat status_of(const File& file) {
    struct stat status {};
    checked(fstat(descriptor_of(file), &status));
    return status;
}

} // namespace

File::~File() {
    if (native_ >= 0)
        ::close(descriptor_of(*this));
}

File File::open_to_read(const std::filesystem::path& path) {
    File file(checked(open(path.c_str(), O_RDONLY | O_CLOEXEC)));
    if (S_ISDIR(status_of(file).st_mode))
        throw_error(EISDIR);
    return file;
}

File File::standard_input() {
    return File(checked(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)));
}

File File::standard_output() {
    return File(checked(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)));
}

bool File::is_terminal() const {
    return isatty(descriptor_of(*this));
}

bool File::is_pipe() const {
    return S_ISFIFO(status_of(*this).st_mode);
}

std::optional<std::size_t> File::size() const {
    const struct stat status = status_of(*this);
    return S_ISREG(status.st_mode) ? std::optional<std::size_t>(status.st_size) : std::nullopt;
}

std::size_t File::read_some(std::span<char> target, const std::stop_token& stop) const {
    constexpr int patience_ms = 100;
    while (!stop.stop_requested()) {
        if (pollfd wanted{descriptor_of(*this), POLLIN}; poll(&wanted, 1, patience_ms) <= 0)
            continue;
        if (const ssize_t count = read(descriptor_of(*this), target.data(), target.size()); count >= 0)
            return count;
        if (errno != EINTR && errno != EAGAIN)
            throw_error();
    }
    return 0;
}

bool File::read_at(std::size_t offset, std::span<char> target) const {
    return pread(descriptor_of(*this), target.data(), target.size(), static_cast<off_t>(offset)) ==
           std::ssize(target);
}

std::shared_ptr<const char> File::map(std::size_t size) const {
    void* const view = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor_of(*this), 0);
    if (view == MAP_FAILED)
        throw_error();
    return {static_cast<const char*>(view), [view, size](const char*) { munmap(view, size); }};
}

void File::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = ::write(descriptor_of(*this), bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR)
            throw_error();
        bytes.remove_prefix(std::max<ssize_t>(count, 0));
    }
}

std::int64_t File::seek(std::int64_t offset, int whence) const {
    return lseek(descriptor_of(*this), offset, whence);
}

void File::widen_pipe() const {
    constexpr int most_without_privilege = 1 << 20;
    fcntl(descriptor_of(*this), F_SETPIPE_SZ, most_without_privilege);
}

void File::close() {
    checked(::close(static_cast<int>(std::exchange(native_, -1))));
}

} // namespace parallax::os
