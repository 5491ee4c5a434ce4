#include "gl/workarounds.hpp"

#include <epoxy/gl.h>

namespace parallax::gl::workaround {

bool context_is_current() {
    return epoxy_gl_version() > 0;
}

bool needs_flush_after_timestamp(std::string_view renderer) {
    return renderer.starts_with("llvmpipe");
}

} // namespace parallax::gl::workaround
