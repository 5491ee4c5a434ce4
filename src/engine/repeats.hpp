// Frames that show what the one before did.
#pragma once

#include <parallax/frame.hpp>

namespace parallax::engine {

/// Of frames in host memory. YUV and 8-bit pictures may differ by as much as lossy coding adds.
bool is_repeat(const FrameView& first, const FrameView& second);

} // namespace parallax::engine
