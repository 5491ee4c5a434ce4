#include "engine/core.hpp"

#include "core/arithmetic.hpp"
#include "gpu/context.hpp"
#include "os/fork.hpp"
#include "os/spin.hpp"

namespace parallax {
namespace engine {
namespace {

constexpr int most_frames_in_flight = 64;
constexpr std::chrono::milliseconds between_interruptions{50};

// Mapped memory cannot be paged, so results stay in it only within these bounds. A few always do, however
// large, so that a loop which holds its last results copies nothing.
constexpr std::size_t most_kept_bytes = std::size_t{256} << 20;
constexpr std::size_t most_kept_blocks = 64;
constexpr std::size_t always_kept_blocks = 4;

// Four channels of f64 at the largest size that any GPU takes.
constexpr std::size_t most_borrowed_bytes = std::size_t{1} << 35;

const EngineOptions& validated(const EngineOptions& options) {
    require_range("frames_in_flight", options.frames_in_flight, 1, most_frames_in_flight);
    if (options.device && options.cuda_device)
        refuse("an engine takes a device or a CUDA device, not both");
    return options;
}

std::intptr_t address_of(const gpu::Staging::Lease& block) {
    return reinterpret_cast<std::intptr_t>(block->memory());
}

} // namespace

struct Core::Borrowed {
    Borrowed(Core& owner, const gpu::Staging::Lease& block)
        : core(owner.shared_from_this()), address(address_of(block)) {
        const std::lock_guard lock(core->mutex_);
        core->borrowed_[address] = block;
    }
    Borrowed(const Borrowed&) = delete;
    Borrowed& operator=(const Borrowed&) = delete;
    ~Borrowed() {
        if (core->thread.is_forked())
            return;
        const std::lock_guard lock(core->mutex_);
        core->borrowed_.erase(address);
    }

    std::shared_ptr<Core> core;
    std::intptr_t address;
};

struct Core::Kept {
    Kept(Core& owner, gpu::Staging::Lease lease)
        : core(owner.shared_from_this()), block(std::move(lease)),
          inherited({block->memory(), block->bytes()}) {
        ++core->kept_blocks_;
        core->kept_bytes_ += block->bytes();
    }
    Kept(const Kept&) = delete;
    Kept& operator=(const Kept&) = delete;
    ~Kept() {
        --core->kept_blocks_;
        core->kept_bytes_ -= block->bytes();
    }

    std::shared_ptr<Core> core;
    gpu::Staging::Lease block;
    os::CopiedOnFork inherited;
};

Core::Core(const EngineOptions& chosen) : options(validated(chosen)), thread(options) {}

void Core::wait(const Ticket& ticket) const {
    if (!ticket.done.valid())
        return;
    spin_until_ready(ticket.done);
    // The time runs on from one wait to the next, so that a long batch of short pairs can be interrupted too.
    thread_local auto next_interruption = std::chrono::steady_clock::time_point();
    do {
        if (const auto now = std::chrono::steady_clock::now(); now >= next_interruption) {
            next_interruption = now + between_interruptions;
            if (options.while_waiting)
                options.while_waiting();
        }
    } while (ticket.done.wait_until(next_interruption) == std::future_status::timeout);
}

CopyThreads& Core::copy_threads() {
    return gpu::Context::of(thread.gpu().device)->copy_threads;
}

gpu::Staging::Lease Core::lease(std::size_t bytes) {
    gpu::Staging& staging = thread.gpu().staging;
    const std::size_t whole_words = round_up(bytes, gl::BufferRef::alignment);
    gpu::Staging::Lease block = staging.lease_idle(whole_words);
    if (!block)
        thread.call([&] { block = staging.lease(whole_words); });
    return block;
}

std::shared_ptr<std::byte> Core::borrow(std::size_t bytes) {
    require_range<std::size_t>("the bytes to borrow", bytes, 1, most_borrowed_bytes);
    const gpu::Staging::Lease block = lease(bytes);
    return {std::make_shared<Borrowed>(*this, block), block->memory()};
}

gpu::Staging::Lease Core::find_borrowed(imaging::ByteRange range) {
    const std::lock_guard lock(mutex_);
    const auto after = borrowed_.upper_bound(range.first);
    if (after == borrowed_.begin())
        return nullptr;
    const auto& [address, block] = *std::prev(after);
    return static_cast<std::size_t>(range.end - address) <= block->bytes() ? block : nullptr;
}

std::shared_ptr<std::byte> Core::keep(gpu::Staging::Lease block, std::size_t bytes) {
    std::byte* const memory = block->memory();
    if (kept_blocks_ < always_kept_blocks ||
        (kept_blocks_ < most_kept_blocks && kept_bytes_ + block->bytes() <= most_kept_bytes))
        return {std::make_shared<Kept>(*this, std::move(block)), memory};
    std::shared_ptr<std::byte> copy(static_cast<std::byte*>(operator new(bytes)),
                                    [](std::byte* held) { operator delete(held); });
    copy_threads().copy({memory, bytes}, copy.get());
    return copy;
}

} // namespace engine

// The child of a fork could not join the threads, so it leaves everything be.
Engine::Engine(const EngineOptions& options)
    : core_(new engine::Core(options), [](engine::Core* core) {
          if (!core->thread.is_forked())
              delete core;
      }) {}

const DeviceInfo& Engine::info() const {
    return core_->thread.gpu().device.info();
}

void Engine::finish_all() {
    engine::GlThread::wait_for_all();
}

std::shared_ptr<std::byte> Engine::borrow(std::size_t bytes) const {
    return engine::Core::of(*this)->borrow(bytes);
}

} // namespace parallax
