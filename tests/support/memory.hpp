// The memory that this process holds.
#pragma once

#include <cstddef>

namespace parallax::test {

std::size_t resident_bytes();
std::size_t peak_resident_bytes();

} // namespace parallax::test
