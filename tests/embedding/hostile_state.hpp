#pragma once

namespace parallax::test {

/// Sets everything that could break a guest library, for as long as the context lives. It leaves a timer
/// query running, and transform feedback active but paused.
void make_state_hostile();

} // namespace parallax::test
