#include "os/system.hpp"

#include "os/windows/win32.hpp"

#include <algorithm>
#include <thread>

namespace parallax::os {

long process_id() {
    return static_cast<long>(GetCurrentProcessId());
}

unsigned usable_cores() {
    return std::max(std::thread::hardware_concurrency(), 1U);
}

} // namespace parallax::os
