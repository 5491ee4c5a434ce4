// OpenGL contexts without a window, for the engine and for parallax::headless.
#pragma once

#include <parallax/headless.hpp>

#include <functional>
#include <string_view>

namespace parallax::os {

/// Destroying it also takes it off the thread where it is current.
class WindowlessContext {
public:
    virtual ~WindowlessContext() = default;
    virtual bool make_current() const = 0;

    HeadlessDevice device;
};

struct ContextRequest {
    /// Asked of each device in turn, hardware first, while a context on it is current.
    std::function<bool(const HeadlessDevice&)> accepts;
    /// Where the driver can, have a reset of the GPU lose the context, in place of undefined results.
    bool report_resets = false;
};

/// A context on the first device accepted, current on this thread. Otherwise null, and the thread keeps the
/// one that it had. Exported only for parallax::headless, as is the next.
PARALLAX_API std::unique_ptr<WindowlessContext> find_context(const ContextRequest& request);

/// Throws an Error that says what to install, or which devices there are.
PARALLAX_API std::unique_ptr<WindowlessContext> open_context(int device_index, bool report_resets);

/// What `open_context` says where there is no device at all.
std::string_view no_device_message();

} // namespace parallax::os
