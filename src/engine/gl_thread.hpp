// The thread that owns the engine's context.
#pragma once

#include "engine/cuda_exchange.hpp"
#include "engine/scheduler.hpp"
#include "os/system.hpp"
#include "os/windowless.hpp"

#include <parallax/engine.hpp>

#include <mutex>
#include <thread>

namespace parallax::engine {

/// What is made and destroyed on that thread.
struct Gpu {
    explicit Gpu(const EngineOptions& options);

    std::unique_ptr<os::WindowlessContext> context;
    Device device;
    /// Apart from the device's, since callers lease from it on their own threads.
    gpu::Staging staging;
    cuda::Exchanges exchanges;
};

class GlThread {
public:
    /// Returns when the context is open.
    explicit GlThread(const EngineOptions& options);
    GlThread(const GlThread&) = delete;
    GlThread& operator=(const GlThread&) = delete;
    /// Finishes what is queued.
    ~GlThread();

    Gpu& gpu() { return *gpu_; }

    /// The child of a fork has this object, but not its thread, and its locks may be held for ever.
    bool is_forked() const { return os::process_id() != process_; }
    void require_same_process() const;
    /// Throws after a fork, or if the context is lost.
    void require_usable() const;

    void queue(std::list<QueuedJob>& jobs);
    /// Runs `task` on the thread between the steps of jobs, and waits for it.
    void call(const std::function<void()>& task);

    /// Returns when no engine's thread has work.
    static void wait_for_all();

    /// An object that may come to own GL objects, and so is destroyed on the thread. It must not outlive
    /// this.
    template <class T, class... Arguments>
    std::shared_ptr<T> make(Arguments&&... arguments) {
        return {new T(std::forward<Arguments>(arguments)...),
                [this](T* object) { dispose([object] { delete object; }); }};
    }

private:
    void post(std::function<void()> task);
    void dispose(std::function<void()> destroy);
    /// With the mutex held.
    void set_busy(bool busy);
    void serve();

    long process_ = os::process_id();
    std::optional<Gpu> gpu_;
    Scheduler scheduler_;

    std::mutex mutex_;
    std::atomic<bool> has_mail_ = false;
    std::vector<std::function<void()>> tasks_;
    std::list<QueuedJob> jobs_;
    bool is_busy_ = false;
    bool stopping_ = false;

    std::thread::id id_;
    std::jthread thread_;
};

} // namespace parallax::engine
