#include "gpu/staging.hpp"

#include "gl/memory_watch.hpp"

#include <algorithm>

namespace parallax::gpu {
namespace {

constexpr GLbitfield mapping =
    GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
// Three stereo pairs, as a host that buffers three frames would have under way.
constexpr int max_backlog = 6;
// A request does not take a block of more than twice its size, unless both are this small.
constexpr std::size_t small_block = std::size_t{64} << 10;

} // namespace

StagingBlock::StagingBlock(std::size_t bytes)
    : buffer_(bytes, mapping | GL_CLIENT_STORAGE_BIT),
      memory_(static_cast<std::byte*>(
          glMapNamedBufferRange(buffer().id, 0, static_cast<GLsizeiptr>(bytes), mapping))) {
    if (!memory_) {
        glGetError();
        throw gl::OutOfMemory(concat("a transfer of ", bytes >> 20, " MiB"));
    }
}

Staging::Lease Staging::lease(std::size_t bytes) {
    if (Lease idle = lease_idle(bytes)) {
        const std::lock_guard lock(mutex_);
        free_passed_over(longest_patience);
        return idle;
    }
    const std::lock_guard lock(mutex_);
    free_passed_over(patience);
    slots_.push_back(std::make_shared<Slot>(bytes));
    return lease_last();
}

Staging::Lease Staging::lease_idle(std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    auto best = slots_.end();
    std::size_t most_bytes = std::max(2 * bytes, small_block);
    for (auto slot = slots_.begin(); slot != slots_.end(); ++slot)
        if (const std::size_t held = (*slot)->block.bytes();
            held >= bytes && held <= most_bytes && (*slot)->is_idle()) {
            best = slot;
            most_bytes = held;
        }
    if (best == slots_.end())
        return nullptr;
    slots_.splice(slots_.end(), slots_, best);
    return lease_last();
}

void Staging::free_passed_over(std::size_t leases) {
    // A lease that is just ending on another thread still shares its slot, and must not be the one to free
    // it.
    slots_.remove_if([&](const auto& slot) {
        return leases_ - slot->last_lease >= leases && slot.use_count() == 1 && slot->is_idle();
    });
}

Staging::Lease Staging::lease_last() {
    const std::shared_ptr<Slot>& slot = slots_.back();
    slot->leased = true;
    ++leases_;
    // The spare blocks of a size in use stay too, or a stream whose depth varies would allocate them again.
    for (const std::shared_ptr<Slot>& other : slots_)
        if (other->block.bytes() == slot->block.bytes())
            other->last_lease = leases_;
    return {&slot->block, [slot](StagingBlock*) { slot->leased = false; }};
}

void Staging::limit_backlog() const {
    const std::lock_guard lock(mutex_);
    const auto is_queued = [](const auto& slot) { return !slot->leased && slot->block.is_with_gpu(); };
    const auto oldest = std::ranges::find_if(slots_, is_queued);
    if (std::count_if(oldest, slots_.end(), is_queued) >= max_backlog)
        (*oldest)->block.wait_for_gpu();
}

} // namespace parallax::gpu
