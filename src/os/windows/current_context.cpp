#include "os/current_context.hpp"

#include "os/windows/win32.hpp"

namespace parallax::os {

// opengl32.dll is part of Windows.
bool opengl_is_installed() {
    return true;
}

GetCurrentContext find_window_system() {
    if (!wglGetCurrentContext())
        return nullptr;
    return []() -> void* { return wglGetCurrentContext(); };
}

} // namespace parallax::os
