// Windows has no fork, so there is nothing to guard against.
#include "os/fork.hpp"

namespace parallax::os {

void claim_driver() {}

CopiedOnFork::CopiedOnFork(std::span<std::byte>) {}

CopiedOnFork::~CopiedOnFork() = default;

} // namespace parallax::os
