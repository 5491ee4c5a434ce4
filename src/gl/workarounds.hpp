// Every departure from plain OpenGL that a driver or loader forces.
#pragma once

#include <epoxy/gl.h>

#include <string_view>

namespace parallax::gl::workaround {

/// libepoxy aborts when it resolves a function without a context, so ask this before any first call.
bool context_is_current();

/// GL_TEXTURE_TARGET without the errors that Mesa raises for it in compatibility profiles, and that it and
/// NVIDIA raise for buffer textures.
GLenum texture_target(GLuint texture);

/// llvmpipe reads 0 ms around compute work once a framebuffer has been used, unless timestamps are flushed.
bool needs_flush_after_timestamp(std::string_view renderer);

/// glFenceSync. Zink can report a fence as passed while another of its threads is still submitting the
/// commands before it, so there this first waits for them.
GLsync insert_fence();

} // namespace parallax::gl::workaround
