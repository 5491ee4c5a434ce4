#include "support/memory.hpp"

#include <windows.h>

#include <psapi.h>

#include <stdexcept>

namespace parallax::test {
namespace {

PROCESS_MEMORY_COUNTERS counters() {
    PROCESS_MEMORY_COUNTERS read{};
    if (!GetProcessMemoryInfo(GetCurrentProcess(), &read, sizeof read) || read.WorkingSetSize == 0)
        throw std::runtime_error("Windows does not say how much memory the process holds");
    return read;
}

} // namespace

std::size_t resident_bytes() {
    return counters().WorkingSetSize;
}

std::size_t peak_resident_bytes() {
    return counters().PeakWorkingSetSize;
}

} // namespace parallax::test
