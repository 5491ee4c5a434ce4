#include "gl/context_id.hpp"

#include "core/fail.hpp"
#include "gl/capabilities.hpp"
#include "gl/workarounds.hpp"
#include "os/current_context.hpp"

namespace parallax::gl {

ContextId ContextId::current() {
    thread_local os::GetCurrentContext last_found = nullptr;
    if (!last_found || !last_found())
        last_found = os::find_window_system();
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
