// Framebuffers.
#pragma once

#include "gl/texture.hpp"

namespace parallax::gl {

/// Has one texture as its only attachment.
class Framebuffer {
public:
    explicit Framebuffer(const TextureRef& colour);

    GLuint id() const { return handle_.get(); }

    static void destroy(GLuint id) { glDeleteFramebuffers(1, &id); }

private:
    Handle<Framebuffer> handle_;
};

} // namespace parallax::gl
