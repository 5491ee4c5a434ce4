#include "os/system.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <thread>

namespace parallax::os {

long process_id() {
    return getpid();
}

unsigned usable_cores() {
    static const unsigned count = [] {
        const unsigned present = std::max(std::thread::hardware_concurrency(), 1U);
        // A container's share of time, as "quota period". Without one, the quota is "max".
        unsigned quota = 0;
        unsigned period = 0;
        std::ifstream limit("/sys/fs/cgroup/cpu.max");
        return limit >> quota >> period && period > 0 ? std::clamp(quota / period, 1U, present) : present;
    }();
    return count;
}

} // namespace parallax::os
