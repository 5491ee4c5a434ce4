#include "os/current_context.hpp"

#include "os/library.hpp"

#include <dlfcn.h>

#include <array>

namespace parallax::os {
namespace {

struct WindowSystem {
    const char* library;
    const char* function;
};

constexpr std::array<WindowSystem, 3> window_systems{{{"libEGL.so.1", "eglGetCurrentContext"},
                                                      {"libGLX.so.0", "glXGetCurrentContext"},
                                                      {"libGL.so.1", "glXGetCurrentContext"}}};

} // namespace

bool opengl_is_installed() {
    static const bool installed = Library("libOpenGL.so.0") || Library("libGL.so.1");
    return installed;
}

// Loads nothing: whichever library made the context is in the process already. That one is kept open.
GetCurrentContext find_window_system() {
    for (const auto& [name, function] : window_systems) {
        void* library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
        if (!library)
            continue;
        const auto get_current = reinterpret_cast<GetCurrentContext>(dlsym(library, function));
        if (get_current && get_current())
            return get_current;
        dlclose(library);
    }
    return nullptr;
}

} // namespace parallax::os
