#include "gl/memory_watch.hpp"

#include "gl/muted.hpp"

namespace parallax::gl {
namespace {

std::vector<GLenum> take_errors() {
    // There is a flag for each kind of error, but a lost context reports its loss for ever.
    constexpr std::size_t kinds = 8;
    std::vector<GLenum> errors;
    for (GLenum error = glGetError(); error != GL_NO_ERROR && errors.size() < kinds; error = glGetError())
        errors.push_back(error);
    return errors;
}

/// By a call that does nothing else. The two stack errors come back as invalid operations.
void raise_error(GLenum error) {
    if (error == GL_INVALID_ENUM) {
        glEnable(GL_NONE);
    } else if (error == GL_INVALID_VALUE) {
        glLineWidth(-1);
    } else if (error == GL_INVALID_FRAMEBUFFER_OPERATION) {
        GLuint empty = 0;
        glCreateFramebuffers(1, &empty);
        glBlitNamedFramebuffer(empty, empty, 0, 0, 1, 1, 1, 1, 2, 2, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glDeleteFramebuffers(1, &empty);
    } else {
        glGenerateTextureMipmap(~0U);
    }
}

} // namespace

MemoryWatch::MemoryWatch(bool active) : active_(active) {
    if (!active)
        return;
    set_aside_ = take_errors();
    ran_out_before_ = std::erase(set_aside_, GL_OUT_OF_MEMORY) > 0;
}

MemoryWatch::~MemoryWatch() {
    if (set_aside_.empty())
        return;
    const Muted heard_already(GL_DEBUG_SOURCE_API, "parallax restores a pending error");
    for (const GLenum error : set_aside_)
        raise_error(error);
}

bool MemoryWatch::ran_out() {
    // Some drivers place memory only when commands are submitted.
    glFlush();
    std::vector<GLenum> errors = take_errors();
    // Errors beside it are its consequences.
    if (std::erase(errors, GL_OUT_OF_MEMORY) > 0 || ran_out_before_)
        return true;
    set_aside_.insert(set_aside_.end(), errors.begin(), errors.end());
    return false;
}

} // namespace parallax::gl
