// Large copies on several threads: one core moves a frame more slowly than the GPU finds its flow.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

namespace parallax {

/// Safe on any thread. The helpers start with the first large copy.
class CopyThreads {
public:
    using Rows = std::function<void(std::size_t first, std::size_t end)>;

    CopyThreads() = default;
    CopyThreads(const CopyThreads&) = delete;
    CopyThreads& operator=(const CopyThreads&) = delete;
    ~CopyThreads();

    /// Calls `copy_rows` on runs that cover the rows once, and returns when all are done.
    void for_rows(std::size_t rows, std::size_t row_bytes, const Rows& copy_rows);
    void copy(std::span<const std::byte> source, std::byte* target);

private:
    struct Work;

    void start_helpers();
    void help();

    /// Held by the caller whom the helpers serve. Any other copies alone.
    std::mutex turn_;
    std::vector<std::thread> helpers_;

    // No lock guards these: helpers that met at one would put each other to sleep.
    std::atomic<Work*> work_ = nullptr;
    std::atomic<bool> stopping_ = false;
    /// Counts the changes of those two.
    std::atomic<unsigned> generation_ = 0;
    /// The helpers that may be looking at the work.
    std::atomic<int> busy_ = 0;
};

} // namespace parallax
