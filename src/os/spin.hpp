// Staying awake for what is about to happen.
#pragma once

#include "os/system.hpp"

#include <chrono>
#include <future>
#include <thread>

namespace parallax {

/// Returns whether the condition came true within about the time of one call on 1080p frames. Waking a thread
/// that has gone to sleep can take a tenth of such a call, most of all in a virtual machine, and a call needs
/// three of those in a row. With few cores, spinning would only take them from the work.
template <class Condition>
bool spin_until(Condition is_met) {
    constexpr unsigned enough_cores = 8;
    static const std::chrono::milliseconds patience{os::usable_cores() >= enough_cores ? 3 : 0};
    const auto end = std::chrono::steady_clock::now() + patience;
    while (!is_met()) {
        if (std::chrono::steady_clock::now() >= end)
            return false;
        std::this_thread::yield();
    }
    return true;
}

template <class Future>
bool is_ready(const Future& future) {
    return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

template <class Future>
void spin_until_ready(const Future& future) {
    spin_until([&] { return is_ready(future); });
}

} // namespace parallax
