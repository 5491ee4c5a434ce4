#include "gl/workarounds.hpp"

#include "gl/capabilities.hpp"
#include "os/current_context.hpp"

#include <array>

namespace parallax::gl::workaround {

bool context_is_current() {
    return os::opengl_is_installed() && epoxy_gl_version() > 0;
}

// Binds the texture to the active unit, sees where it lands, and puts back what was there.
GLenum texture_target(GLuint texture) {
    struct Slot {
        GLenum target, binding;
        GLuint held;
    };
    std::array<Slot, 11> slots{{{GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
                                {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D},
                                {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
                                {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY},
                                {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
                                {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE},
                                {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER},
                                {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
                                {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY},
                                {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE},
                                {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY}}};
    for (Slot& slot : slots)
        slot.held = get_integer(slot.binding);
    glBindTextureUnit(get_integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0, texture);
    for (const Slot& slot : slots)
        if (static_cast<GLuint>(get_integer(slot.binding)) == texture) {
            glBindTexture(slot.target, slot.held);
            return slot.target;
        }
    return GL_NONE;
}

bool needs_flush_after_timestamp(std::string_view renderer) {
    return renderer.starts_with("llvmpipe");
}

GLsync insert_fence() {
    if (get_string(GL_RENDERER).starts_with("zink"))
        glFinish();
    return glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

} // namespace parallax::gl::workaround
