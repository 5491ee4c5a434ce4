// A GPU to work on, and the timing of what runs there.
#pragma once

#include "cli/command.hpp"

#include <parallax/device.hpp>
#include <parallax/headless.hpp>

#include <functional>

namespace parallax::tools {

/// --device and --core-only.
FlagGroup device_flags();
std::optional<int> chosen_device(const Arguments& arguments);
/// --timing and --timing-json. Pass the second to `check_files`.
FlagGroup timing_flags();

class Session {
public:
    /// Opens the device while `load` reads the inputs on another thread, since each takes a tenth of a
    /// second or more. A bad input is reported in preference to anything about the device.
    Session(const Arguments& arguments, const std::function<void()>& load);

    Device& device() { return *device_; }

    /// Calls `run`. If timing was asked for, repeats it, when nothing is left to compile or allocate, and
    /// reports the medians.
    void run_timed(const std::function<void()>& run);

private:
    const Arguments& arguments_;
    std::optional<HeadlessContext> context_;
    std::optional<Device> device_;
};

/// Waits for the GPU. Several runs since the last call become the children of one root.
Timing finished_timing(Device& device);

} // namespace parallax::tools
