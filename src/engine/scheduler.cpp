#include "engine/scheduler.hpp"

#include "gl/memory_watch.hpp"

#include <algorithm>

namespace parallax::engine {
namespace {

// A job that arrives during a wait for the GPU starts this much later at most.
constexpr GLuint64 longest_wait_nanoseconds = 50'000;

/// The context is the engine's alone, so any error in it belongs to the step just taken.
void require_no_gl_error() {
    const GLenum error = glGetError();
    if (error == GL_NO_ERROR)
        return;
    if (error == GL_CONTEXT_LOST)
        fail(Error::Kind::context, "the GPU was reset, and the OpenGL context is lost");
    if (error == GL_OUT_OF_MEMORY)
        throw gl::OutOfMemory("these frames");
    fail(Error::Kind::internal, "the driver raised OpenGL error 0x", std::hex, error);
}

/// A frame from CUDA memory needs none: it holds no mapped memory, and gives no result.
Pause closing_fence(const QueuedJob& job) {
    if (job.ticket->last_fence)
        return std::exchange(job.ticket->last_fence, std::nullopt);
    return fence_if(job.lane || !job.ticket->blocks.empty());
}

} // namespace

template <class Action>
bool Scheduler::attempt(QueuedJob& job, Action action) {
    std::optional<Error> failure;
    try {
        require_context();
        action();
        return true;
    } catch (const Error& error) {
        failure = error;
    } catch (const std::bad_alloc&) {
        failure.emplace(Error::Kind::out_of_memory, "the host is out of memory");
    } catch (const std::exception& error) {
        failure.emplace(Error::Kind::internal, error.what());
    }
    if (failure->kind() == Error::Kind::context && !is_lost_) {
        loss_ = failure->what();
        is_lost_ = true;
    }
    // What followed from the failure must not be blamed on the next job.
    constexpr int kinds_of_error = 8;
    for (int kind = 0; kind < kinds_of_error && glGetError() != GL_NO_ERROR; ++kind) {
    }
    if (!job.ticket->failure)
        job.ticket->failure = std::move(failure);
    job.job = {};
    return false;
}

bool Scheduler::has_turn(Position job) {
    return !job->lane || std::none_of(jobs_.begin(), job, [&](const QueuedJob& earlier) {
        return earlier.lane == job->lane && earlier.job && earlier.steps_taken <= job->steps_taken;
    });
}

bool Scheduler::run(Position job) {
    for (;;) {
        bool is_waiting = false;
        if (job->pause && !attempt(*job, [&] { is_waiting = !job->pause->passed(); }))
            return true;
        if (is_waiting)
            return false;
        job->pause.reset();
        if (!job->job)
            return true;
        if (job->ticket->abandoned) {
            job->job = {};
        } else if (has_turn(job)) {
            ++job->steps_taken;
            attempt(*job, [&] {
                job->pause = job->job.step();
                require_no_gl_error();
            });
        } else {
            return false;
        }
        has_progressed_ = true;
        if (!job->job)
            job->pause = closing_fence(*job);
    }
}

void Scheduler::advance() {
    has_progressed_ = false;
    for (auto job = jobs_.begin(); job != jobs_.end();) {
        if (!run(job)) {
            ++job;
            continue;
        }
        // The caller is told last, so that this thread holds nothing of what the caller goes on to build.
        std::promise<void> done = std::move(job->done);
        job->ticket->blocks.clear();
        job->ticket->last_fence.reset();
        job = jobs_.erase(job);
        done.set_value();
        has_progressed_ = true;
    }
    if (!has_progressed_ && !jobs_.empty())
        attempt(jobs_.front(), [&] { jobs_.front().pause.value().passes_within(longest_wait_nanoseconds); });
}

} // namespace parallax::engine
