// What the child of a fork may and may not do with what its parent had of the driver.
#pragma once

#include <cstddef>
#include <list>
#include <span>

namespace parallax::os {

/// Notes that this process uses the driver. Throws if it was forked from one that did.
void claim_driver();

/// While this lives, the child of a fork gets a private copy of the memory at the same address. A driver's
/// own mapping would be missing there, or still be shared with the parent.
class CopiedOnFork {
public:
    explicit CopiedOnFork(std::span<std::byte> memory);
    CopiedOnFork(const CopiedOnFork&) = delete;
    CopiedOnFork& operator=(const CopiedOnFork&) = delete;
    ~CopiedOnFork();

    struct Region {
        std::span<std::byte> memory;
        /// During a fork: whole pages, with the memory at its own offset in them.
        void* copy = nullptr;
    };

private:
    std::list<Region>::iterator region_;
};

} // namespace parallax::os
