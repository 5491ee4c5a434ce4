#include "os/windowless.hpp"

#include "core/fail.hpp"
#include "gl/capabilities.hpp"
#include "os/current_context.hpp"
#include "os/fork.hpp"
#include "os/library.hpp"

#include <epoxy/egl.h>

#include <algorithm>

namespace parallax::os {
namespace {

// libepoxy aborts when a library that it needs is missing.
bool loaders_are_installed() {
    return Library("libEGL.so.1") && opengl_is_installed();
}

bool lists_extension(const char* list, const char* name) {
    return list && epoxy_extension_in_string(list, name);
}

bool has_client_extension(const char* name) {
    return lists_extension(eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS), name);
}

/// Hardware first.
std::vector<EGLDisplay> device_displays() {
    std::vector<EGLDisplay> displays;
    if (has_client_extension("EGL_EXT_device_base") && has_client_extension("EGL_EXT_platform_device")) {
        std::vector<EGLDeviceEXT> devices(64);
        EGLint count = 0;
        eglQueryDevicesEXT(static_cast<EGLint>(devices.size()), devices.data(), &count);
        devices.resize(count);
        std::stable_partition(devices.begin(), devices.end(), [](EGLDeviceEXT device) {
            return !lists_extension(eglQueryDeviceStringEXT(device, EGL_EXTENSIONS),
                                    "EGL_MESA_device_software");
        });
        for (EGLDeviceEXT device : devices)
            displays.push_back(eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, nullptr));
    }
    return displays;
}

/// A display is never terminated: that would destroy the resources of its other users.
class EglContext final : public WindowlessContext {
public:
    /// Current on return, if it is `valid()`.
    EglContext(EGLDisplay display, bool report_resets) : display_(display) {
        if (display == EGL_NO_DISPLAY || !eglInitialize(display, nullptr, nullptr) ||
            !eglBindAPI(EGL_OPENGL_API))
            return;
        if (report_resets)
            context_ = create(true);
        if (context_ == EGL_NO_CONTEXT)
            context_ = create(false);
        valid_ = context_ != EGL_NO_CONTEXT && make_current();
    }
    EglContext(const EglContext&) = delete;
    EglContext& operator=(const EglContext&) = delete;
    ~EglContext() override {
        if (context_ == EGL_NO_CONTEXT)
            return;
        if (eglGetCurrentContext() == context_)
            eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(display_, context_);
    }

    bool valid() const { return valid_; }
    bool make_current() const override {
        return eglBindAPI(EGL_OPENGL_API) &&
               eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_);
    }

private:
    EGLContext create(bool report_resets) const {
        std::vector<EGLint> attributes{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5};
        attributes.insert(attributes.end(),
                          {EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT});
        if (report_resets)
            attributes.insert(attributes.end(),
                              {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET});
        attributes.push_back(EGL_NONE);
        return eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
    }

    EGLDisplay display_;
    EGLContext context_ = EGL_NO_CONTEXT;
    bool valid_ = false;
};

/// Puts back the thread's EGL context, unless dismissed.
class CurrentContextGuard {
public:
    CurrentContextGuard() = default;
    CurrentContextGuard(const CurrentContextGuard&) = delete;
    CurrentContextGuard& operator=(const CurrentContextGuard&) = delete;
    ~CurrentContextGuard() {
        if (context_ != EGL_NO_CONTEXT && eglBindAPI(api_))
            eglMakeCurrent(display_, draw_, read_, context_);
    }

    void dismiss() { context_ = EGL_NO_CONTEXT; }

private:
    EGLenum api_ = eglQueryAPI();
    EGLDisplay display_ = eglGetCurrentDisplay();
    EGLSurface draw_ = eglGetCurrentSurface(EGL_DRAW);
    EGLSurface read_ = eglGetCurrentSurface(EGL_READ);
    EGLContext context_ = eglGetCurrentContext();
};

} // namespace

// Devices are opened one by one, since each takes a tenth of a second or more.
std::unique_ptr<WindowlessContext> find_context(const ContextRequest& request) {
    claim_driver();
    if (!loaders_are_installed())
        return nullptr;
    // EGL would fail on every device, as if there were no driver.
    if (eglGetCurrentContext() == EGL_NO_CONTEXT && epoxy_gl_version() > 0)
        fail(Error::Kind::context, "a GLX context is current on this thread; give that one to a Device, or "
                                   "go headless on another thread");
    CurrentContextGuard previous;
    int working = 0;
    const auto try_display = [&](EGLDisplay display) -> std::unique_ptr<WindowlessContext> {
        auto context = std::make_unique<EglContext>(display, request.report_resets);
        if (!context->valid())
            return nullptr;
        const std::string renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
        context->device = {working++, renderer, gl::is_software_renderer(renderer)};
        if (!request.accepts(context->device))
            return nullptr;
        previous.dismiss();
        return context;
    };
    for (EGLDisplay display : device_displays())
        if (auto context = try_display(display))
            return context;
    if (working == 0 && has_client_extension("EGL_MESA_platform_surfaceless"))
        return try_display(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
    return nullptr;
}

std::string_view no_device_message() {
    return "no EGL device offers OpenGL 4.5; install your GPU's OpenGL driver, or Mesa (on Debian and "
           "Ubuntu: "
           "apt install libegl1 libopengl0 libegl-mesa0 libgl1-mesa-dri)";
}

} // namespace parallax::os
