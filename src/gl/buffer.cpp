#include "gl/buffer.hpp"

#include "core/fail.hpp"

namespace parallax::gl {

Buffer::Buffer(std::size_t bytes, GLbitfield flags, const void* data) : bytes_(bytes) {
    GLuint id = 0;
    glCreateBuffers(1, &id);
    handle_ = Handle<Buffer>(id);
    glNamedBufferStorage(id, static_cast<GLsizeiptr>(bytes), data, flags);

    GLint64 allocated = 0;
    glGetNamedBufferParameteri64v(id, GL_BUFFER_SIZE, &allocated);
    if (static_cast<std::size_t>(allocated) != bytes) {
        glGetError();
        fail(Error::Kind::out_of_memory, "the GPU has no room for a buffer of ", bytes >> 20, " MiB");
    }
}

void Buffer::poison() const {
    const GLubyte all_ones = 0xff;
    glClearNamedBufferData(handle_.get(), GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE, &all_ones);
}

} // namespace parallax::gl
