#pragma once

#include <atomic>
#include <chrono>

namespace parallax::tools {

/// The time that a stage's threads have worked, in all.
class Stopwatch {
public:
    template <class Work>
    auto time(Work work) {
        const Lap lap{*this};
        return work();
    }
    double seconds() const { return seconds_; }

private:
    struct Lap {
        Stopwatch& watch;
        std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
        ~Lap() {
            watch.seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        }
    };
    std::atomic<double> seconds_ = 0;
};

} // namespace parallax::tools
