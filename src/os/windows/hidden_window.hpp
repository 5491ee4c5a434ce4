// WGL makes a context only on a window.
#pragma once

#include "os/windows/win32.hpp"

#include <future>
#include <thread>

namespace parallax::os {

/// A window that is never shown. It has a thread of its own, since a window ends with the thread that made
/// it, and since one whose messages are not read holds up every program that broadcasts one.
class HiddenWindow {
public:
    HiddenWindow();
    HiddenWindow(const HiddenWindow&) = delete;
    HiddenWindow& operator=(const HiddenWindow&) = delete;
    ~HiddenWindow();

    /// For any thread. Null if there is no desktop to make a window on.
    HDC device_context() const { return device_context_; }

private:
    void serve(std::promise<void> created);

    HWND window_ = nullptr;
    HDC device_context_ = nullptr;
    std::thread thread_;
};

} // namespace parallax::os
