// Host memory that the GPU reads and writes directly, reused from one transfer to the next.
#pragma once

#include "gl/buffer.hpp"
#include "gl/query.hpp"

#include <list>
#include <memory>
#include <optional>

namespace parallax::gpu {

/// A buffer that stays mapped.
class StagingBlock {
public:
    explicit StagingBlock(std::size_t bytes);

    GLuint buffer() const { return buffer_.ref().id; }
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

/// Keeps as many blocks as were in use at once.
class Staging {
public:
    /// A block is in use while one of these points to it. It may end on any thread.
    using Lease = std::shared_ptr<StagingBlock>;

    /// Of at least this size. Never waits.
    Lease lease(std::size_t bytes);
    /// Waits if the GPU is several uploads behind, which would otherwise take ever more blocks.
    void limit_backlog() const;

private:
    /// The least recently leased first.
    std::list<std::shared_ptr<StagingBlock>> blocks_;
};

} // namespace parallax::gpu
