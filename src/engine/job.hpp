// Work for the engine's thread, written as a coroutine that yields a fence wherever it needs the GPU's
// answer. The thread serves other jobs meanwhile, so a readback never stalls a stream.
#pragma once

#include "gl/query.hpp"
#include "gpu/staging.hpp"

#include <atomic>
#include <coroutine>
#include <future>
#include <optional>
#include <vector>

namespace parallax::engine {

/// What a job yields. Without a fence it goes on as soon as it is its turn.
using Pause = std::optional<gl::Fence>;

inline Pause fence_if(bool needed) {
    return needed ? Pause(std::in_place) : std::nullopt;
}

/// Made on any thread, and starts at the first `step`.
class Job {
public:
    struct promise_type { // NOLINT(readability-identifier-naming): the language chooses the name.
        Job get_return_object() { return Job(*this); }
        // NOLINTBEGIN(readability-convert-member-functions-to-static): they are called on the promise.
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        [[noreturn]] void unhandled_exception() { throw; }
        // NOLINTEND(readability-convert-member-functions-to-static)
        std::suspend_always yield_value(Pause yielded) {
            pause = std::move(yielded);
            return {};
        }
        void return_void() {}

        Pause pause;
    };

    Job() = default;

    explicit operator bool() const { return promise_ != nullptr; }

    /// Runs up to the next `co_yield`. A job that ends becomes empty.
    Pause step() {
        const auto handle = Handle::from_promise(*promise_);
        handle.resume();
        Pause pause = std::exchange(promise_->pause, std::nullopt);
        if (handle.done())
            promise_.reset();
        return pause;
    }

private:
    using Handle = std::coroutine_handle<promise_type>;
    struct Destroy {
        void operator()(promise_type* promise) const { Handle::from_promise(*promise).destroy(); }
    };

    explicit Job(promise_type& promise) : promise_(&promise) {}

    std::unique_ptr<promise_type, Destroy> promise_;
};

/// What a job shares with the caller, who may touch only `abandoned` until it is `done`.
struct Ticket {
    /// Not valid if the job was never queued.
    std::shared_future<void> done;
    std::atomic<bool> abandoned = false;
    std::optional<Error> failure;
    /// Mapped memory that the GPU uses for the job. It is held until the GPU is done, however the job ends.
    std::vector<gpu::Staging::Lease> blocks;
    /// After the job's last command. A job that yields after that sets it first; otherwise it is set when the
    /// job ends, which by then would be behind the work of later frames.
    Pause last_fence;
};

} // namespace parallax::engine
