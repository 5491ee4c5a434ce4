#include "engine/gl_thread.hpp"

#include "os/fork.hpp"
#include "os/platform.hpp"
#include "os/spin.hpp"
#include "os/wait.hpp"

#include <algorithm>

namespace parallax::engine {
namespace {

/// Those that have work, in the whole process.
std::atomic<int> busy_threads = 0;

/// Has a thread wait for its own jobs when it ends. For the thread that ends the process, that is before the
/// driver's exit handlers, which would take its compiler away from a job that is running.
class OwnJobs {
public:
    OwnJobs() = default;
    OwnJobs(const OwnJobs&) = delete;
    OwnJobs& operator=(const OwnJobs&) = delete;
    ~OwnJobs() {
        has_ended = true;
        if (process_ == os::process_id())
            std::ranges::for_each(jobs_, &std::shared_future<void>::wait);
    }

    static void add(const std::shared_future<void>& job) {
        // A static object's destructor may still make calls.
        if (has_ended || !os::threads_run_during_exit)
            return;
        thread_local OwnJobs own;
        std::erase_if(own.jobs_, is_ready<std::shared_future<void>>);
        own.jobs_.push_back(job);
    }

private:
    static inline thread_local bool has_ended = false;
    long process_ = os::process_id();
    std::vector<std::shared_future<void>> jobs_;
};

std::unique_ptr<os::WindowlessContext> open_context(const EngineOptions& options) {
    if (!options.cuda_device)
        return os::open_context(options.device.value_or(0), true);
    const cuda::Driver& driver = cuda::driver();
    const auto is_wanted = [&](const HeadlessDevice&) {
        return driver.device_of_context() == options.cuda_device;
    };
    if (auto context = os::find_context({is_wanted, true}))
        return context;
    fail(Error::Kind::context, "CUDA device ", *options.cuda_device,
         " has no OpenGL; install NVIDIA's EGL libraries, and in a container add 'graphics' to "
         "NVIDIA_DRIVER_CAPABILITIES");
}

} // namespace

Gpu::Gpu(const EngineOptions& options) : context(open_context(options)), device({options.core_only}) {}

GlThread::GlThread(const EngineOptions& options) {
    os::claim_driver();
    std::promise<void> opened;
    std::future<void> outcome = opened.get_future();
    thread_ = std::jthread([this, &options, opened = std::move(opened)]() mutable {
        id_ = std::this_thread::get_id();
        try {
            gpu_.emplace(options);
        } catch (...) {
            return opened.set_exception(std::current_exception());
        }
        opened.set_value();
        serve();
        gpu_.reset();
    });
    outcome.wait();
    if (!gpu_)
        thread_.join();
    outcome.get();
}

GlThread::~GlThread() {
    post([this] { stopping_ = true; });
}

void GlThread::require_same_process() const {
    if (is_forked())
        os::claim_driver();
}

void GlThread::require_usable() const {
    require_same_process();
    scheduler_.require_context();
}

void GlThread::queue(std::list<QueuedJob>& jobs) {
    for (QueuedJob& job : jobs)
        OwnJobs::add(job.ticket->done = job.done.get_future());
    {
        const std::lock_guard lock(mutex_);
        jobs_.splice(jobs_.end(), jobs);
        set_busy(true);
    }
    has_mail_ = true;
    os::wake_waiters(has_mail_);
}

void GlThread::call(const std::function<void()>& task) {
    const auto done = std::make_shared<std::promise<void>>();
    const std::future<void> outcome = done->get_future();
    std::exception_ptr failure;
    post([&, done] {
        try {
            scheduler_.require_context();
            task();
        } catch (...) {
            failure = std::current_exception();
        }
        done->set_value();
    });
    spin_until_ready(outcome);
    outcome.wait();
    if (failure)
        std::rethrow_exception(failure);
}

void GlThread::post(std::function<void()> task) {
    {
        const std::lock_guard lock(mutex_);
        tasks_.push_back(std::move(task));
        set_busy(true);
    }
    has_mail_ = true;
    os::wake_waiters(has_mail_);
}

void GlThread::dispose(std::function<void()> destroy) {
    if (is_forked())
        return;
    if (std::this_thread::get_id() == id_)
        destroy();
    else
        post(std::move(destroy));
}

void GlThread::set_busy(bool busy) {
    if (std::exchange(is_busy_, busy) == busy)
        return;
    busy_threads += busy ? 1 : -1;
    os::wake_waiters(busy_threads);
}

void GlThread::wait_for_all() {
    for (int busy = busy_threads; busy > 0; busy = busy_threads) {
        os::claim_driver();
        os::wait_while_equal(busy_threads, busy);
    }
}

void GlThread::serve() {
    std::vector<std::function<void()>> tasks;
    while (!stopping_ || !scheduler_.is_idle()) {
        if (scheduler_.is_idle() && !spin_until([&] { return has_mail_.load(); }))
            os::wait_while_equal(has_mail_, false);
        if (has_mail_.exchange(false)) {
            const std::lock_guard lock(mutex_);
            tasks.swap(tasks_);
            scheduler_.adopt(jobs_);
        }
        for (const auto& task : tasks)
            task();
        tasks.clear();
        scheduler_.advance();
        if (scheduler_.is_idle()) {
            const std::lock_guard lock(mutex_);
            set_busy(!stopping_ && !(tasks_.empty() && jobs_.empty()));
        }
    }
}

} // namespace parallax::engine
