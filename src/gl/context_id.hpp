// Telling one OpenGL context from another, since the same name means a different object in each.
#pragma once

namespace parallax::gl {

/// A context's handle in EGL, GLX or WGL. Contexts of any other window system cannot be told apart.
class ContextId {
public:
    static ContextId current();

    bool is_current() const;
    /// Throws if no context is current, or another one.
    void require_current() const;

private:
    void* (*get_current_)() = nullptr;
    void* handle_ = nullptr;
};

} // namespace parallax::gl
