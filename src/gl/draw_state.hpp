// Drawing in a context whose state is the host's.
#pragma once

#include "gl/handle.hpp"

#include <array>
#include <vector>

namespace parallax::gl {

/// Has no attributes: shaders make their vertices from gl_VertexID.
class VertexArray {
public:
    VertexArray() {
        GLuint id = 0;
        glCreateVertexArrays(1, &id);
        handle_ = Handle<VertexArray>(id);
    }

    GLuint id() const { return handle_.get(); }

    static void destroy(GLuint id) { glDeleteVertexArrays(1, &id); }

private:
    Handle<VertexArray> handle_;
};

/// For its lifetime, triangles are filled within the viewport and blended by their alpha over the
/// framebuffer's first draw buffer, and nothing else of the host's state has a say.
class DrawStateGuard {
public:
    using Viewport = std::array<GLfloat, 4>;

    DrawStateGuard(GLuint framebuffer, const Viewport& viewport, const VertexArray& vertices);
    DrawStateGuard(const DrawStateGuard&) = delete;
    DrawStateGuard& operator=(const DrawStateGuard&) = delete;
    ~DrawStateGuard();

private:
    /// The state that is set rather than switched off. Of indexed state, only index 0 matters.
    struct Settings {
        GLint framebuffer = 0;
        GLint vertex_array = 0;
        Viewport viewport{};
        bool scissor = false;
        bool blend = true;
        /// Source and destination, for colour and then for alpha.
        std::array<GLint, 4> blend_factors{GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE,
                                           GL_ONE_MINUS_SRC_ALPHA};
        std::array<GLint, 2> blend_equations{GL_FUNC_ADD, GL_FUNC_ADD};
        /// Front and back.
        std::array<GLint, 2> polygon_modes{GL_FILL, GL_FILL};
        GLint clip_origin = GL_LOWER_LEFT;
        GLint clip_depth = GL_NEGATIVE_ONE_TO_ONE;

        static Settings current();
        void apply() const;
    };

    Settings saved_;
    std::vector<GLenum> switched_off_;
    std::vector<std::array<GLboolean, 4>> colour_masks_;
};

} // namespace parallax::gl
