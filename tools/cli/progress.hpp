// A progress bar on standard error, if that is a terminal.
#pragma once

#include <chrono>
#include <cstddef>
#include <optional>

namespace parallax::tools {

class Progress {
public:
    explicit Progress(std::optional<std::size_t> total, const char* unit = "frames", bool wanted = true);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    /// Leaves the last state on a line of its own.
    ~Progress();

    /// One more has been made. `done` also counts those that were there already.
    void advance(std::size_t done);

    std::size_t made() const { return made_; }
    /// Frames a second, from the first one on, which also waited for the shaders to compile.
    double rate() const;

private:
    using Clock = std::chrono::steady_clock;

    void draw() const;

    const char* unit_;
    bool shown_;
    std::optional<std::size_t> total_;
    std::size_t made_ = 0;
    std::size_t done_ = 0;
    Clock::time_point first_, last_, drawn_;
};

} // namespace parallax::tools
