#include "os/copy_threads.hpp"

#include "os/spin.hpp"
#include "os/wait.hpp"

#include <algorithm>
#include <cstring>

namespace parallax {
namespace {

// A smaller copy is over before a helper has woken.
constexpr std::size_t least_shared_bytes = std::size_t{1} << 20;
// Short runs let a helper that wakes late still do its share.
constexpr std::size_t run_bytes = std::size_t{128} << 10;
// More only compete for the memory bus.
constexpr unsigned most_threads = 8;

} // namespace

struct CopyThreads::Work {
    const Rows& copy_rows;
    std::size_t rows;
    std::size_t run;
    std::atomic<std::size_t> next = 0;

    void take_runs() {
        for (std::size_t first = next.fetch_add(run); first < rows; first = next.fetch_add(run))
            copy_rows(first, std::min(first + run, rows));
    }
};

CopyThreads::~CopyThreads() {
    stopping_ = true;
    ++generation_;
    os::wake_waiters(generation_);
    for (std::thread& helper : helpers_)
        helper.join();
}

void CopyThreads::for_rows(std::size_t rows, std::size_t row_bytes, const Rows& copy_rows) {
    std::unique_lock turn(turn_, std::defer_lock);
    if (rows * row_bytes < least_shared_bytes || !turn.try_lock())
        return copy_rows(0, rows);
    start_helpers();
    Work work{copy_rows, rows, std::max<std::size_t>(run_bytes / row_bytes, 1)};
    work_ = &work;
    ++generation_;
    os::wake_waiters(generation_);
    work.take_runs();
    work_ = nullptr;
    while (busy_ > 0)
        std::this_thread::yield();
}

void CopyThreads::copy(std::span<const std::byte> source, std::byte* target) {
    for_rows(source.size(), 1, [&](std::size_t first, std::size_t end) {
        std::memcpy(target + first, &source[first], end - first);
    });
}

void CopyThreads::start_helpers() try {
    static const unsigned threads = std::clamp(os::usable_cores() / 2, 2U, most_threads);
    while (helpers_.size() + 1 < threads)
        helpers_.emplace_back(&CopyThreads::help, this);
} catch (const std::system_error&) {
    // A process that may have no more threads still copies, with those that it has.
}

void CopyThreads::help() {
    for (unsigned seen = 0;;) {
        if (!spin_until([&] { return generation_ != seen; }))
            os::wait_while_equal(generation_, seen);
        seen = generation_;
        if (stopping_)
            return;
        ++busy_;
        if (Work* const work = work_)
            work->take_runs();
        --busy_;
    }
}

} // namespace parallax
