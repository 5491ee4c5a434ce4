// WGL is called directly and not through libepoxy, whose wglMakeCurrent switches every OpenGL call of the
// process to tables that threads older than its DLL do not have.
#include "os/windowless.hpp"

#include "gl/capabilities.hpp"
#include "os/windows/hidden_window.hpp"

#include <epoxy/gl.h>

#include <vector>

namespace parallax::os {
namespace {

// From WGL_ARB_create_context and its relatives, whose header the Windows SDK lacks.
using CreateContext = HGLRC(WINAPI*)(HDC, HGLRC, const int*);
constexpr int major_version = 0x2091;
constexpr int minor_version = 0x2092;
constexpr int profile_mask = 0x9126;
constexpr int core_profile_bit = 0x1;
constexpr int reset_notification_strategy = 0x8256;
constexpr int lose_context_on_reset = 0x8252;

bool set_pixel_format(HDC surface) {
    PIXELFORMATDESCRIPTOR wanted{};
    wanted.nSize = sizeof wanted;
    wanted.nVersion = 1;
    wanted.dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER;
    wanted.iPixelType = PFD_TYPE_RGBA;
    wanted.cColorBits = 24;
    return SetPixelFormat(surface, ChoosePixelFormat(surface, &wanted), &wanted);
}

class WglContext final : public WindowlessContext {
public:
    /// Current on return, if it is `valid()`.
    explicit WglContext(bool report_resets) {
        // The function that makes a modern context can be looked up only in an old one.
        if (!surface() || !set_pixel_format(surface()) || !replace_with(wglCreateContext(surface())))
            return;
        const auto create = reinterpret_cast<CreateContext>(
            reinterpret_cast<void*>(wglGetProcAddress("wglCreateContextAttribsARB")));
        valid_ = create && ((report_resets && upgrade(create, true)) || upgrade(create, false));
    }
    WglContext(const WglContext&) = delete;
    WglContext& operator=(const WglContext&) = delete;
    ~WglContext() override { destroy(); }

    bool valid() const { return valid_; }
    bool make_current() const override { return wglMakeCurrent(surface(), context_); }

private:
    HDC surface() const { return window_.device_context(); }

    bool upgrade(CreateContext create, bool report_resets) {
        std::vector<int> attributes{major_version, 4, minor_version, 5, profile_mask, core_profile_bit};
        if (report_resets)
            attributes.insert(attributes.end(), {reset_notification_strategy, lose_context_on_reset});
        attributes.push_back(0);
        return replace_with(create(surface(), nullptr, attributes.data()));
    }

    bool replace_with(HGLRC context) {
        if (!context)
            return false;
        destroy();
        context_ = context;
        return make_current();
    }

    // This also takes it off the thread.
    void destroy() const {
        if (context_)
            wglDeleteContext(context_);
    }

    HiddenWindow window_;
    HGLRC context_ = nullptr;
    bool valid_ = false;
};

/// Puts back the thread's context, unless dismissed.
class CurrentContextGuard {
public:
    CurrentContextGuard() = default;
    CurrentContextGuard(const CurrentContextGuard&) = delete;
    CurrentContextGuard& operator=(const CurrentContextGuard&) = delete;
    ~CurrentContextGuard() {
        if (context_)
            wglMakeCurrent(surface_, context_);
    }

    void dismiss() { context_ = nullptr; }

private:
    HDC surface_ = wglGetCurrentDC();
    HGLRC context_ = wglGetCurrentContext();
};

} // namespace

// WGL cannot choose among GPUs: the only device is the one that Windows gives the program.
std::unique_ptr<WindowlessContext> find_context(const ContextRequest& request) {
    CurrentContextGuard previous;
    auto context = std::make_unique<WglContext>(request.report_resets);
    if (!context->valid())
        return nullptr;
    const std::string renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    context->device = {0, renderer, gl::is_software_renderer(renderer)};
    if (!request.accepts(context->device))
        return nullptr;
    previous.dismiss();
    return context;
}

std::string_view no_device_message() {
    return "the display driver does not offer OpenGL 4.5; install the driver from your GPU's maker, or put "
           "Mesa's opengl32.dll beside the program";
}

} // namespace parallax::os
