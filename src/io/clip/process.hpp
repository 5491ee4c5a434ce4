// Other programs, as children of this one.
#pragma once

#include "io/file.hpp"

#include <sys/types.h>

#include <vector>

namespace parallax::io {

/// Whether it is on the PATH.
bool is_installed(std::string_view program);

/// A program that was started without a shell, and is killed if it outlives this object.
class Process {
public:
    /// Its standard input and output are the other end of `channel()`. A `file` becomes its descriptor 3.
    explicit Process(const std::vector<std::string>& words, int file = -1);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    int channel() const { return channel_.get(); }
    /// False if the program has stopped reading.
    bool send(std::string_view bytes);
    /// Ends its input and waits for it. True if it succeeded.
    bool finish();
    /// The first line of its standard error so far.
    std::string complaint() const;
    /// After `finish`: the complaint, or else how it ended.
    std::string failure() const;

private:
    Descriptor channel_;
    Descriptor errors_;
    pid_t id_ = 0;
    int status_ = 0;
};

} // namespace parallax::io
