#include "gl/framebuffer.hpp"

namespace parallax::gl {

Framebuffer::Framebuffer(const TextureRef& colour) {
    GLuint id = 0;
    glCreateFramebuffers(1, &id);
    handle_ = Handle<Framebuffer>(id);
    glNamedFramebufferTexture(id, GL_COLOR_ATTACHMENT0, colour.id, colour.level);
}

} // namespace parallax::gl
