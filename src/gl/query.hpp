// Timestamp queries and fences: the ways to learn what the GPU has done.
#pragma once

#include "core/fail.hpp"
#include "gl/handle.hpp"
#include "gl/workarounds.hpp"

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

/// Marks the commands issued before its construction. Each way of asking throws if they will never be done.
class Fence {
public:
    Fence() : handle_(workaround::insert_fence()) {}

    bool passed() const { return passes_within(0); }
    void wait() const {
        constexpr GLuint64 second = 1'000'000'000;
        while (!passes_within(second)) {
        }
    }

    bool passes_within(GLuint64 nanoseconds) const {
        const GLenum status = glClientWaitSync(handle_.get(), GL_SYNC_FLUSH_COMMANDS_BIT, nanoseconds);
        if (status == GL_TIMEOUT_EXPIRED)
            return false;
        // A lost context reports every fence as passed.
        if (glGetGraphicsResetStatus() != GL_NO_ERROR)
            fail(Error::Kind::context, "the GPU was reset, and the OpenGL context is lost");
        if (status != GL_ALREADY_SIGNALED && status != GL_CONDITION_SATISFIED)
            fail(Error::Kind::context, "the driver failed to wait for the GPU");
        return true;
    }

    static void destroy(GLsync sync) { glDeleteSync(sync); }

private:
    Handle<Fence, GLsync> handle_;
};

} // namespace parallax::gl
