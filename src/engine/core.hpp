// What an Engine shares with its streams and results, on the callers' side of its thread.
#pragma once

#include "engine/gl_thread.hpp"

#include <map>
#include <typeindex>

namespace parallax::engine {

class Core : public std::enable_shared_from_this<Core> {
public:
    explicit Core(const EngineOptions& chosen);

    /// Throws if the engine cannot be used.
    static const std::shared_ptr<Core>& of(const Engine& engine) {
        engine.core_->thread.require_usable();
        return engine.core_;
    }

    /// The lane of this kind that all single calls share.
    template <class Kind>
    std::shared_ptr<Kind> shared_lane() {
        const std::lock_guard lock(mutex_);
        std::shared_ptr<void>& lane = lanes_[typeid(Kind)];
        if (!lane)
            lane = thread.make<Kind>(thread.gpu(), false);
        return std::static_pointer_cast<Kind>(lane);
    }

    /// Lets EngineOptions::while_waiting interrupt it.
    void wait(const Ticket& ticket) const;
    CopyThreads& copy_threads();

    gpu::Staging::Lease lease(std::size_t bytes);
    std::shared_ptr<std::byte> borrow(std::size_t bytes);
    /// The borrowed block that holds these addresses, or null.
    gpu::Staging::Lease find_borrowed(imaging::ByteRange range);
    /// A result's memory for the caller to hold: the block's own, or a copy if many blocks are held.
    std::shared_ptr<std::byte> keep(gpu::Staging::Lease block, std::size_t bytes);

    const EngineOptions options;
    GlThread thread;

private:
    struct Borrowed;
    struct Kept;

    std::mutex mutex_;
    std::map<std::type_index, std::shared_ptr<void>> lanes_;
    /// By address.
    std::map<std::intptr_t, gpu::Staging::Lease> borrowed_;
    std::atomic<std::size_t> kept_blocks_ = 0;
    std::atomic<std::size_t> kept_bytes_ = 0;
};

} // namespace parallax::engine
