#include "gl/context_id.hpp"

#include "core/fail.hpp"
#include "gl/capabilities.hpp"
#include "gl/workarounds.hpp"

#include <dlfcn.h>

#include <array>

namespace parallax::gl {
namespace {

using GetCurrent = void* (*)();

struct WindowSystem {
    const char* library;
    const char* function;
};

constexpr std::array<WindowSystem, 3> window_systems{{{"libEGL.so.1", "eglGetCurrentContext"},
                                                      {"libGLX.so.0", "glXGetCurrentContext"},
                                                      {"libGL.so.1", "glXGetCurrentContext"}}};

/// Loads nothing: whichever library made the context is in the process already. That one is kept open.
GetCurrent find_window_system() {
    for (const auto& [name, function] : window_systems) {
        void* library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
        if (!library)
            continue;
        const auto get_current = reinterpret_cast<GetCurrent>(dlsym(library, function));
        if (get_current && get_current())
            return get_current;
        dlclose(library);
    }
    return nullptr;
}

} // namespace

ContextId ContextId::current() {
    thread_local GetCurrent last_found = nullptr;
    if (!last_found || !last_found())
        last_found = find_window_system();
    ContextId id;
    id.get_current_ = last_found;
    id.handle_ = last_found ? last_found() : nullptr;
    return id;
}

bool ContextId::is_current() const {
    return get_current_ ? get_current_() == handle_ : workaround::context_is_current();
}

void ContextId::require_current() const {
    if (is_current())
        return;
    require_context();
    fail(Error::Kind::context, "another OpenGL context is current than the one that the Device was made in");
}

} // namespace parallax::gl
