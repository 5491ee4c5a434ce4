#include "gpu/staging.hpp"

#include "gl/memory_watch.hpp"

#include <algorithm>
#include <atomic>

namespace parallax::gpu {
namespace {

constexpr GLbitfield mapping =
    GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
// Three stereo pairs, as a host that buffers three frames would have under way.
constexpr int max_backlog = 6;

bool is_leased(const Staging::Lease& block) {
    const bool leased = block.use_count() > 1;
    // Another thread may have been reading the memory until just now.
    std::atomic_thread_fence(std::memory_order_acquire);
    return leased;
}

bool is_idle(const Staging::Lease& block) {
    return !is_leased(block) && !block->is_with_gpu();
}

} // namespace

StagingBlock::StagingBlock(std::size_t bytes)
    : buffer_(bytes, mapping | GL_CLIENT_STORAGE_BIT),
      memory_(static_cast<std::byte*>(
          glMapNamedBufferRange(buffer(), 0, static_cast<GLsizeiptr>(bytes), mapping))) {
    if (!memory_) {
        glGetError();
        throw gl::OutOfMemory(concat("a transfer of ", bytes >> 20, " MiB"));
    }
}

Staging::Lease Staging::lease(std::size_t bytes) {
    const auto fits = [&](const auto& block) { return block->bytes() >= bytes && is_idle(block); };
    if (const auto found = std::ranges::find_if(blocks_, fits); found != blocks_.end()) {
        blocks_.splice(blocks_.end(), blocks_, found);
    } else {
        blocks_.remove_if(is_idle); // They are all too small.
        blocks_.push_back(std::make_shared<StagingBlock>(bytes));
    }
    return blocks_.back();
}

void Staging::limit_backlog() const {
    const auto is_queued = [](const Lease& block) { return !is_leased(block) && block->is_with_gpu(); };
    const auto oldest = std::ranges::find_if(blocks_, is_queued);
    if (std::count_if(oldest, blocks_.end(), is_queued) >= max_backlog)
        (*oldest)->wait_for_gpu();
}

} // namespace parallax::gpu
