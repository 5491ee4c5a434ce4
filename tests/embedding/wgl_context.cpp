#include "embedding/native_context.hpp"

#include <windows.h>

#include <GL/gl.h>
#include <GL/wglext.h>

#include <array>
#include <stdexcept>

namespace parallax::test {

struct NativeContext::State {
    HWND window =
        CreateWindowW(L"STATIC", L"host", WS_POPUP, 0, 0, 64, 64, nullptr, nullptr, nullptr, nullptr);
    HDC surface = GetDC(window);
    HGLRC context = nullptr;
};

NativeContext::NativeContext(Profile profile) : state_(std::make_unique<State>()) {
    const PIXELFORMATDESCRIPTOR format{
        sizeof format, 1, PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL | PFD_DOUBLEBUFFER, PFD_TYPE_RGBA, 24};
    SetPixelFormat(state_->surface, ChoosePixelFormat(state_->surface, &format), &format);
    const HGLRC old = wglCreateContext(state_->surface);
    wglMakeCurrent(state_->surface, old);
    const auto create = reinterpret_cast<PFNWGLCREATECONTEXTATTRIBSARBPROC>(
        reinterpret_cast<void*>(wglGetProcAddress("wglCreateContextAttribsARB")));
    const bool is_es = profile == Profile::es;
    const int profile_bit = is_es                      ? WGL_CONTEXT_ES2_PROFILE_BIT_EXT
                            : profile == Profile::core ? WGL_CONTEXT_CORE_PROFILE_BIT_ARB
                                                       : WGL_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB;
    const std::array attributes{WGL_CONTEXT_FLAGS_ARB,
                                WGL_CONTEXT_DEBUG_BIT_ARB,
                                WGL_CONTEXT_MAJOR_VERSION_ARB,
                                is_es ? 3 : 4,
                                WGL_CONTEXT_MINOR_VERSION_ARB,
                                is_es ? 2 : 5,
                                WGL_CONTEXT_PROFILE_MASK_ARB,
                                profile_bit,
                                0};
    state_->context = create ? create(state_->surface, nullptr, attributes.data()) : nullptr;
    wglDeleteContext(old);
}

NativeContext::~NativeContext() {
    release();
    wglDeleteContext(state_->context);
    ReleaseDC(state_->window, state_->surface);
    DestroyWindow(state_->window);
}

void NativeContext::make_current() const {
    if (!state_->context || !wglMakeCurrent(state_->surface, state_->context))
        throw std::runtime_error("WGL refused the host's context");
}

void NativeContext::release() const {
    wglMakeCurrent(state_->surface, nullptr);
}

bool NativeContext::is_current() const {
    return wglGetCurrentContext() == state_->context;
}

} // namespace parallax::test
