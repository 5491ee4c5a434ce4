// Keeping our business out of the host's debug output.
#pragma once

#include <epoxy/gl.h>

namespace parallax::gl {

/// Drops the messages of one source for its lifetime. A debug group has a filter of its own, so the host's
/// stays as it is.
class Muted {
public:
    Muted(GLenum source, const char* reason) {
        glPushDebugGroup(GL_DEBUG_SOURCE_THIRD_PARTY, 0, -1, reason);
        glDebugMessageControl(source, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_FALSE);
    }
    Muted(const Muted&) = delete;
    Muted& operator=(const Muted&) = delete;
    ~Muted() { glPopDebugGroup(); }
};

} // namespace parallax::gl
