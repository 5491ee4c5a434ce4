#include "os/fork.hpp"

#include "core/arithmetic.hpp"
#include "core/fail.hpp"
#include "os/system.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <mutex>

namespace parallax::os {
namespace {

using Region = CopiedOnFork::Region;

std::mutex regions_mutex;

/// Never destroyed, since a result may be held until after static destructors have run.
std::list<Region>& regions() {
    static auto& all = *new std::list<Region>;
    return all;
}

std::span<std::byte> pages_around(std::span<std::byte> memory) {
    const auto page = static_cast<std::size_t>(getpagesize());
    const std::size_t before = reinterpret_cast<std::uintptr_t>(memory.data()) % page;
    return {memory.data() - before, round_up(before + memory.size(), page)};
}

/// Where `part` lies in the region's copy.
std::byte* place_of(const Region& region, std::span<std::byte> part) {
    return static_cast<std::byte*>(region.copy) + (part.data() - pages_around(region.memory).data());
}

/// For bytes of other objects and of the allocator, which a host's AddressSanitizer would take for an
/// overflow. It checks every memcpy, so `volatile` keeps the loop from becoming one.
[[gnu::no_sanitize_address]] void copy_unchecked(const volatile std::byte* from, std::size_t count,
                                                 std::byte* to) {
    for (std::size_t i = 0; i < count; ++i)
        to[i] = from[i];
}

void before_fork() {
    regions_mutex.lock();
    for (Region& region : regions()) {
        region.copy = mmap(nullptr, pages_around(region.memory).size(), PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (region.copy != MAP_FAILED)
            std::ranges::copy(region.memory, place_of(region, region.memory));
    }
}

void in_parent() {
    for (const Region& region : regions())
        if (region.copy != MAP_FAILED)
            munmap(region.copy, pages_around(region.memory).size());
    regions_mutex.unlock();
}

void in_child() {
    for (const Region& region : regions()) {
        if (region.copy == MAP_FAILED)
            continue;
        const std::span pages = pages_around(region.memory);
        // A software driver's memory is on the heap, so the first and last page may hold other things too.
        for (const std::span others :
             {std::span(pages.data(), region.memory.data()),
              std::span(std::to_address(region.memory.end()), std::to_address(pages.end()))})
            if (const std::span page = pages_around(others); msync(page.data(), page.size(), MS_ASYNC) == 0)
                copy_unchecked(others.data(), others.size(), place_of(region, others));
        mremap(region.copy, pages.size(), pages.size(), MREMAP_MAYMOVE | MREMAP_FIXED, pages.data());
    }
    regions_mutex.unlock();
}

} // namespace

void claim_driver() {
    static std::atomic<long> first_process = 0;
    if (long first = 0; !first_process.compare_exchange_strong(first, process_id()) && first != process_id())
        fail(Error::Kind::context, "this process was forked from one that had used the GPU, and drivers do "
                                   "not survive that; start it afresh instead, as Python's 'spawn' does");
}

CopiedOnFork::CopiedOnFork(std::span<std::byte> memory) {
    [[maybe_unused]] static const int once = pthread_atfork(before_fork, in_parent, in_child);
    const std::lock_guard lock(regions_mutex);
    region_ = regions().insert(regions().end(), {memory});
}

CopiedOnFork::~CopiedOnFork() {
    const std::lock_guard lock(regions_mutex);
    regions().erase(region_);
}

} // namespace parallax::os
