// Host memory that the GPU reads and writes directly, reused from one transfer to the next.
#pragma once

#include "gl/buffer.hpp"
#include "gl/query.hpp"

#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

namespace parallax::gpu {

/// A buffer that stays mapped.
class StagingBlock {
public:
    explicit StagingBlock(std::size_t bytes);

    gl::BufferRef buffer() const { return buffer_.ref(); }
    std::size_t bytes() const { return buffer_.bytes(); }
    std::byte* memory() const { return memory_; }

    /// After each command that uses the buffer: the memory is the GPU's until that command is done.
    void hand_to_gpu() { fence_.emplace(); }
    bool is_with_gpu() const { return fence_ && !fence_->passed(); }
    void wait_for_gpu() const {
        if (fence_)
            fence_->wait();
    }

private:
    gl::Buffer buffer_;
    std::byte* memory_;
    std::optional<gl::Fence> fence_;
};

/// Keeps as many blocks of each size as were lately in use at once.
class Staging {
public:
    /// A block is in use while one of these points to it. It may end on any thread.
    using Lease = std::shared_ptr<StagingBlock>;

    /// Of at least this size. Never waits.
    Lease lease(std::size_t bytes);
    /// Null if that would need a new block. Needs no context, if no block is ever handed to the GPU.
    Lease lease_idle(std::size_t bytes);
    /// Waits if the GPU is several uploads behind, which would otherwise take ever more blocks.
    void limit_backlog() const;

    /// A block that has been passed over for this many leases goes, when a new one is next needed.
    static constexpr std::size_t patience = 64;
    /// After this many it goes anyway.
    static constexpr std::size_t longest_patience = 1024;

private:
    struct Slot {
        explicit Slot(std::size_t bytes) : block(bytes) {}
        bool is_idle() const { return !leased && !block.is_with_gpu(); }

        StagingBlock block;
        std::atomic<bool> leased = false;
        std::size_t last_lease = 0;
    };

    void free_passed_over(std::size_t leases);
    Lease lease_last();

    mutable std::mutex mutex_;
    /// The least recently leased first.
    std::list<std::shared_ptr<Slot>> slots_;
    std::size_t leases_ = 0;
};

} // namespace parallax::gpu
