// Buffers.
#pragma once

#include "gl/handle.hpp"

#include <cstddef>

namespace parallax::gl {

/// Borrows a buffer, or a range of one.
struct BufferRef {
    GLuint id = 0;
    std::size_t bytes = 0;
    /// For a storage block, a multiple of `alignment`.
    std::size_t offset = 0;

    /// The most that OpenGL lets a driver ask for.
    static constexpr std::size_t alignment = 256;

    explicit operator bool() const { return id != 0; }
    BufferRef range(std::size_t first, std::size_t count) const { return {id, count, offset + first}; }
};

/// Immutable storage.
class Buffer {
public:
    using Shape = std::size_t;
    using Ref = BufferRef;

    /// Throws if the GPU has no room. `flags` and `data` are glNamedBufferStorage's.
    explicit Buffer(std::size_t bytes, GLbitfield flags = 0, const void* data = nullptr);

    Ref ref() const { return {handle_.get(), bytes_}; }
    Shape shape() const { return bytes_; }
    std::size_t bytes() const { return bytes_; }
    /// Sets every byte to a value that no pass would write.
    void poison() const;

    static void destroy(GLuint id) { glDeleteBuffers(1, &id); }

private:
    Handle<Buffer> handle_;
    std::size_t bytes_;
};

} // namespace parallax::gl
