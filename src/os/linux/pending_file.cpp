#include "os/pending_file.hpp"

#include "core/fail.hpp"
#include "os/linux/errors.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <random>

namespace parallax::os {
namespace {

namespace fs = std::filesystem;

/// The status of what is there now, which must be something that may be overwritten.
fs::file_status existing_output(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (!fs::status_known(status))
        throw_error(error.value());
    if (fs::is_directory(status))
        throw_error(EISDIR);
    if (fs::exists(status))
        checked(access(path.c_str(), W_OK));
    return status;
}

/// Where a link leads, whether anything is there or not. It stops at one of this process's descriptors.
fs::path destination_of(fs::path path, std::optional<int>& descriptor) {
    // The status of a loop of links has been refused already.
    std::error_code error;
    for (path = fs::absolute(path); fs::is_symlink(path, error);
         path = path.parent_path() / fs::read_symlink(path, error))
        if (fs::equivalent(path.parent_path(), "/proc/self/fd", error)) {
            descriptor = std::stoi(path.filename().string());
            break;
        }
    return path;
}

} // namespace

PendingFile::PendingFile(const fs::path& path) {
    const fs::file_status status = existing_output(path);
    std::optional<int> descriptor;
    const fs::path destination = destination_of(path, descriptor);
    if (descriptor) {
        // As for /dev/stdout: the shell has opened it, perhaps to append.
        file_ = File(checked(fcntl(*descriptor, F_DUPFD_CLOEXEC, 0)));
        return;
    }
    if (fs::is_other(status)) {
        file_ = File(checked(open(path.c_str(), O_WRONLY | O_CLOEXEC)));
        return;
    }
    target_ = destination;
    temporary_ = target_.parent_path() / concat(".parallax-", getpid(), '-', std::random_device()());
    int created = -1;
    // A nameless file can be given its name only through /proc.
    if (access("/proc/self/fd", F_OK) == 0)
        created = open(target_.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    vanishes_when_closed_ = created >= 0;
    if (!vanishes_when_closed_)
        created = checked(open(temporary_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666));
    file_ = File(created);
    if (fs::is_regular_file(status))
        fchmod(created, static_cast<mode_t>(status.permissions()));
}

PendingFile::~PendingFile() {
    if (!temporary_.empty())
        unlink(temporary_.c_str());
}

void PendingFile::commit() {
    if (vanishes_when_closed_) {
        const auto link_as = [source = concat("/proc/self/fd/", file_.native())](const fs::path& name) {
            return linkat(AT_FDCWD, source.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW);
        };
        // Only a rename can replace a file.
        if (link_as(target_) == 0)
            return;
        checked(link_as(temporary_));
    }
    file_.close();
    if (!target_.empty())
        checked(std::rename(temporary_.c_str(), target_.c_str()));
}

void check_writable(const fs::path& path) {
    // Only creating a file shows whether one can be created.
    if (!fs::is_other(existing_output(path)))
        const PendingFile trial(path);
}

} // namespace parallax::os
