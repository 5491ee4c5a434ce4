// Making a picture between two frames whose motion is known. `time` runs from 0 to 1.
#pragma once

#include "video/motion.hpp"

namespace parallax::video {

/// The stages below, in order. `white` is the target's.
void synthesise(gpu::Dispatcher& gpu, const Interval& interval, const Motion& motion, float time,
                const gl::TextureRef& target, float white);

/// For each pixel of the new frame, the path that each of the two frames gives it: motion and lag.
gpu::TextureLease trace_paths(gpu::Dispatcher& gpu, const Motion& motion, float time);

struct Blend {
    gpu::TextureLease colours;
    /// In grey levels: how much the colours that were averaged differ.
    gpu::TextureLease doubts;
};

Blend blend_paths(gpu::Dispatcher& gpu, const Frames& frames, const Motion& motion,
                  const gl::TextureRef& paths, float time);

/// Blurs what is in doubt, and puts the overlay on top. Across a cut it repeats the nearer frame.
void finish_frame(gpu::Dispatcher& gpu, const Interval& interval, const Motion& motion, const Blend& blend,
                  float time, const gl::TextureRef& target, float white);

} // namespace parallax::video
