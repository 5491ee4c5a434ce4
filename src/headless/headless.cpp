#include <parallax/headless.hpp>

#include "core/fail.hpp"
#include "gl/capabilities.hpp"
#include "gl/workarounds.hpp"

#include <epoxy/egl.h>

#include <dlfcn.h>

#include <algorithm>
#include <array>

namespace parallax {
namespace {

constexpr std::string_view install_advice =
    "install your GPU's OpenGL driver, or Mesa (on Debian and Ubuntu: "
    "apt install libegl1 libopengl0 libegl-mesa0 libgl1-mesa-dri)";

// libepoxy aborts when a library that it needs is missing.
bool loaders_are_installed() {
    return dlopen("libEGL.so.1", RTLD_LAZY | RTLD_LOCAL) && gl::workaround::opengl_is_installed();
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
class EglContext {
public:
    /// Current on return, if it is `valid()`.
    explicit EglContext(EGLDisplay display) : display_(display) {
        constexpr std::array<EGLint, 7> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                                   4,
                                                   EGL_CONTEXT_MINOR_VERSION,
                                                   5,
                                                   EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                                   EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                                   EGL_NONE};
        if (display != EGL_NO_DISPLAY && eglInitialize(display, nullptr, nullptr) &&
            eglBindAPI(EGL_OPENGL_API))
            context_ = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
        valid_ = context_ != EGL_NO_CONTEXT && make_current();
    }
    EglContext(const EglContext&) = delete;
    EglContext& operator=(const EglContext&) = delete;
    ~EglContext() {
        if (context_ == EGL_NO_CONTEXT)
            return;
        if (eglGetCurrentContext() == context_)
            eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(display_, context_);
    }

    bool valid() const { return valid_; }
    bool make_current() const {
        return eglBindAPI(EGL_OPENGL_API) &&
               eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_);
    }

private:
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

struct OpenDevice {
    std::unique_ptr<EglContext> context;
    HeadlessDevice description;
};

/// Opens the working devices one by one, since each takes a tenth of a second or more, and returns the one
/// with the wanted index, current. The ones before it go into `skipped`.
std::optional<OpenDevice> open_device(int wanted, std::vector<HeadlessDevice>& skipped) {
    if (!loaders_are_installed())
        return std::nullopt;
    // EGL would fail on every device, as if there were no driver.
    if (eglGetCurrentContext() == EGL_NO_CONTEXT && epoxy_gl_version() > 0)
        fail(Error::Kind::context, "a GLX context is current on this thread; give that one to a Device, or "
                                   "go headless on another thread");
    CurrentContextGuard previous;
    const auto try_display = [&](EGLDisplay display) -> std::optional<OpenDevice> {
        auto context = std::make_unique<EglContext>(display);
        if (!context->valid())
            return std::nullopt;
        const std::string renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
        const HeadlessDevice device{static_cast<int>(skipped.size()), renderer,
                                    gl::is_software_renderer(renderer)};
        if (device.index != wanted) {
            skipped.push_back(device);
            return std::nullopt;
        }
        previous.dismiss();
        return OpenDevice{std::move(context), device};
    };
    for (EGLDisplay display : device_displays())
        if (auto opened = try_display(display))
            return opened;
    if (skipped.empty() && has_client_extension("EGL_MESA_platform_surfaceless"))
        return try_display(eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
    return std::nullopt;
}

} // namespace

std::vector<HeadlessDevice> list_headless_devices() {
    std::vector<HeadlessDevice> devices;
    open_device(-1, devices);
    return devices;
}

struct HeadlessContext::State : OpenDevice {};

HeadlessContext::HeadlessContext(std::optional<int> device_index) {
    std::vector<HeadlessDevice> others;
    std::optional<OpenDevice> opened = open_device(device_index.value_or(0), others);
    if (!opened && others.empty())
        fail(Error::Kind::context, "no EGL device offers OpenGL 4.5; ", install_advice);
    if (!opened)
        refuse("there is no device ", *device_index, ": the last one is ", others.back().index, " (",
               others.back().renderer, ")");
    state_ = std::make_unique<State>(State{std::move(*opened)});
}

HeadlessContext::HeadlessContext(HeadlessContext&&) noexcept = default;
HeadlessContext& HeadlessContext::operator=(HeadlessContext&&) noexcept = default;
HeadlessContext::~HeadlessContext() = default;

const HeadlessContext::State& HeadlessContext::state() const {
    if (!state_)
        refuse("this HeadlessContext has been moved from");
    return *state_;
}

const HeadlessDevice& HeadlessContext::device() const {
    return state().description;
}

void HeadlessContext::make_current() {
    if (!state().context->make_current())
        fail(Error::Kind::context, "the context cannot be made current: another thread may be using it");
}

} // namespace parallax
