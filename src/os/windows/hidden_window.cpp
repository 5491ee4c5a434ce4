#include "os/windows/hidden_window.hpp"

namespace parallax::os {
namespace {

HWND create_window() {
    WNDCLASSW kind{};
    kind.style = CS_OWNDC;
    kind.lpfnWndProc = DefWindowProcW;
    kind.hInstance = GetModuleHandleW(nullptr);
    kind.lpszClassName = L"parallax hidden window";
    // From the second time on this fails, and the class is there.
    RegisterClassW(&kind);
    return CreateWindowExW(0, kind.lpszClassName, L"", WS_POPUP | WS_CLIPCHILDREN | WS_CLIPSIBLINGS, 0, 0, 1,
                           1, nullptr, nullptr, kind.hInstance, nullptr);
}

} // namespace

HiddenWindow::HiddenWindow() {
    std::promise<void> created;
    const std::future<void> outcome = created.get_future();
    thread_ = std::thread(&HiddenWindow::serve, this, std::move(created));
    outcome.wait();
}

HiddenWindow::~HiddenWindow() {
    if (window_)
        PostMessageW(window_, WM_QUIT, 0, 0);
    thread_.join();
}

void HiddenWindow::serve(std::promise<void> created) {
    window_ = create_window();
    device_context_ = window_ ? GetDC(window_) : nullptr;
    created.set_value();
    if (!window_)
        return;
    // A tool such as taskkill asks all of a program's windows to close, and the context needs this one.
    for (MSG message{}; GetMessageW(&message, nullptr, 0, 0) > 0;)
        if (message.message != WM_CLOSE)
            DispatchMessageW(&message);
    DestroyWindow(window_);
}

} // namespace parallax::os
