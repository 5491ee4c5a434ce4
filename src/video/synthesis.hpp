// Making a picture between two frames whose motion is known.
#pragma once

#include "gpu/dispatcher.hpp"

namespace parallax::video {

/// From one frame of a clip to the next.
struct Step {
    gpu::TextureLease forward;
    gpu::TextureLease backward;
    /// As `detect_cut` gives it.
    gpu::TextureLease verdict;
};

struct Interval {
    /// RGBA, with white at 1.
    gl::TextureRef first;
    gl::TextureRef second;
    const Step& step;
    /// Null at the ends of a clip.
    const Step* before;
    const Step* after;
};

/// `time` runs from 0 to 1, and `white` is the target's.
void synthesise(gpu::Dispatcher& gpu, const Interval& interval, float time, const gl::TextureRef& target,
                float white);

} // namespace parallax::video
