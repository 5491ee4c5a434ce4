// The process and the processor.
#pragma once

namespace parallax::os {

/// Changes in the child of a fork, which has none of its parent's threads.
long process_id();

/// The hardware threads that the process can keep busy, which in a container may be few of those that it
/// sees.
unsigned usable_cores();

} // namespace parallax::os
