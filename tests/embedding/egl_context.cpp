#include "embedding/native_context.hpp"

#include <parallax/headless.hpp>

#include <epoxy/egl.h>

#include <stdexcept>
#include <vector>

namespace parallax::test {
namespace {

EGLDisplay chosen_display() {
    static auto* const display = [] {
        const HeadlessContext context;
        return eglGetCurrentDisplay();
    }();
    return display;
}

} // namespace

struct NativeContext::State {
    EGLenum api = EGL_NONE;
    EGLDisplay display = chosen_display();
    EGLContext context = EGL_NO_CONTEXT;
};

NativeContext::NativeContext(Profile profile) : state_(std::make_unique<State>()) {
    std::vector<EGLint> attributes{EGL_CONTEXT_OPENGL_DEBUG, EGL_TRUE, EGL_CONTEXT_MAJOR_VERSION};
    if (profile == Profile::es)
        attributes.insert(attributes.end(), {3, EGL_CONTEXT_MINOR_VERSION, 2, EGL_NONE});
    else
        attributes.insert(attributes.end(),
                          {4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_CONTEXT_OPENGL_PROFILE_MASK,
                           profile == Profile::core ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                                                    : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
                           EGL_NONE});
    state_->api = profile == Profile::es ? EGL_OPENGL_ES_API : EGL_OPENGL_API;
    eglBindAPI(state_->api);
    state_->context = eglCreateContext(state_->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
}

NativeContext::~NativeContext() {
    release();
    eglDestroyContext(state_->display, state_->context);
}

void NativeContext::make_current() const {
    if (state_->context == EGL_NO_CONTEXT || !eglBindAPI(state_->api) ||
        !eglMakeCurrent(state_->display, EGL_NO_SURFACE, EGL_NO_SURFACE, state_->context))
        throw std::runtime_error("EGL refused the host's context");
}

void NativeContext::release() const {
    eglMakeCurrent(state_->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

bool NativeContext::is_current() const {
    return eglGetCurrentContext() == state_->context;
}

} // namespace parallax::test
