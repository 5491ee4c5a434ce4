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

void cannot(std::string_view verb, const fs::path& path, int code) {
    fail_file(path, "cannot ", verb, ": ", std::generic_category().message(code));
}

std::string extension_of(const fs::path& path) {
    std::string extension = path.extension().string();
    for (char& letter : extension)
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    return extension;
}

Descriptor::~Descriptor() {
    if (*this)
        close(number_);
}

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

OutputFile::OutputFile(const fs::path& path) : path_(path) {
    const fs::file_status status = existing_output(path);
    std::optional<int> descriptor;
    const fs::path destination = destination_of(path, descriptor);
    if (descriptor) {
        // As for /dev/stdout: the shell has opened it, perhaps to append.
        file_ = Descriptor(fcntl(*descriptor, F_DUPFD_CLOEXEC, 0));
    } else if (fs::is_other(status)) {
        file_ = Descriptor(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    } else {
        target_ = destination;
        temporary_ = target_.parent_path() / concat(".parallax-", getpid(), '-', std::random_device()());
        // A nameless file can be given its name only through /proc.
        if (access("/proc/self/fd", F_OK) == 0)
            file_ = Descriptor(open(target_.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666));
        nameless_ = static_cast<bool>(file_);
        if (!nameless_)
            file_ = Descriptor(open(temporary_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666));
    }
    if (!file_)
        cannot("write", path);
    if (fs::is_regular_file(status) && !descriptor)
        fchmod(file_.get(), static_cast<mode_t>(status.permissions()));
}

OutputFile::OutputFile(fs::path name, Descriptor open) : path_(std::move(name)), file_(std::move(open)) {}

OutputFile::~OutputFile() {
    if (!temporary_.empty())
        unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(file_.get(), bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR)
            cannot("write", path_);
        bytes.remove_prefix(std::max<ssize_t>(count, 0));
    }
}

void OutputFile::commit() {
    if (nameless_) {
        const auto link_as = [source = concat("/proc/self/fd/", file_.get())](const fs::path& name) {
            return linkat(AT_FDCWD, source.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
        };
        // Only a rename can replace a file.
        if (link_as(target_))
            return;
        if (!link_as(temporary_))
            cannot("write", path_);
    }
    // Network file systems report a full disk as late as this.
    if (close(file_.release()) != 0 ||
        (!target_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0))
        cannot("write", path_);
}

void check_writable(const fs::path& path) {
    // Only creating a file shows whether one can be created.
    if (!fs::is_other(existing_output(path)))
        const OutputFile trial(path);
}

void write_whole(const fs::path& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

} // namespace parallax::io
