// Replacing a file in one step. A call that fails throws std::system_error.
#pragma once

#include "os/file.hpp"

namespace parallax::os {

/// A file that takes the place of `path`, or of what that links to, only when it is committed. Until then the
/// system removes it with the process, so that not even a killed one leaves a part behind; on a file system
/// that cannot do that, the part has a hidden name. A pipe, a device or an open descriptor such as
/// /dev/stdout is written in place.
class PendingFile {
public:
    explicit PendingFile(const std::filesystem::path& path);
    /// Writes in place to something that is open already.
    explicit PendingFile(File open) : file_(std::move(open)) {}
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile();

    const File& file() const { return file_; }
    void commit();

private:
    /// Both are empty for a file that is written in place.
    std::filesystem::path target_;
    std::filesystem::path temporary_;
    File file_;
    bool vanishes_when_closed_ = false;
};

/// Throws what the constructor of a PendingFile would, but does not open a pipe or a device.
void check_writable(const std::filesystem::path& path);

} // namespace parallax::os
