// Timestamp queries and fences: the ways to learn what the GPU has done.
#pragma once

#include "gl/handle.hpp"

#include <cstdint>

namespace parallax::gl {

class TimestampQuery {
public:
    TimestampQuery() {
        GLuint id = 0;
        glCreateQueries(GL_TIMESTAMP, 1, &id);
        handle_ = Handle<TimestampQuery>(id);
    }

    void record() const { glQueryCounter(handle_.get(), GL_TIMESTAMP); }
    /// Both readers need GL_QUERY_BUFFER unbound.
    bool available() const { return read(GL_QUERY_RESULT_AVAILABLE) != 0; }
    std::uint64_t nanoseconds() const { return read(GL_QUERY_RESULT); }

    static void destroy(GLuint id) { glDeleteQueries(1, &id); }

private:
    std::uint64_t read(GLenum name) const {
        GLuint64 value = 0;
        glGetQueryObjectui64v(handle_.get(), name, &value);
        return value;
    }

    Handle<TimestampQuery> handle_;
};

/// Marks the commands issued before its construction.
class Fence {
public:
    Fence() : handle_(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)) {}

    bool passed() const { return passes_within(0); }
    void wait() const {
        constexpr GLuint64 second = 1'000'000'000;
        while (!passes_within(second)) {
        }
    }

    static void destroy(GLsync sync) { glDeleteSync(sync); }

private:
    bool passes_within(GLuint64 nanoseconds) const {
        return glClientWaitSync(handle_.get(), GL_SYNC_FLUSH_COMMANDS_BIT, nanoseconds) != GL_TIMEOUT_EXPIRED;
    }

    Handle<Fence, GLsync> handle_;
};

} // namespace parallax::gl
