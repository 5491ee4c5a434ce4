#include "gl/buffer.hpp"

#include "core/arithmetic.hpp"
#include "gl/memory_watch.hpp"

namespace parallax::gl {

Buffer::Buffer(std::size_t bytes, GLbitfield flags, const void* data) : bytes_(bytes) {
    MemoryWatch watch;
    GLuint id = 0;
    glCreateBuffers(1, &id);
    handle_ = Handle<Buffer>(id);
    glNamedBufferStorage(id, static_cast<GLsizeiptr>(bytes), data, flags);
    watch.require_room_for("a buffer of ", ceil_div(bytes, std::size_t{1} << 20), " MiB");
}

void Buffer::poison() const {
    const GLubyte all_ones = 0xff;
    glClearNamedBufferData(handle_.get(), GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE, &all_ones);
}

} // namespace parallax::gl
