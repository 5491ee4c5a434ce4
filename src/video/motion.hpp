// From the flows between two frames to the motion that new frames follow, whatever their time.
#pragma once

#include "gpu/dispatcher.hpp"

namespace parallax::video {

/// RGBA, with white at 1.
struct Frames {
    gl::TextureRef first;
    gl::TextureRef second;

    Size size() const { return first.size; }
    gpu::Resource sample_first() const { return gpu::samples("first", first); }
    gpu::Resource sample_second() const { return gpu::samples("second", second); }
};

/// From one frame of a clip to the next.
struct Step {
    gpu::TextureLease forward;
    gpu::TextureLease backward;
    /// As `detect_cut` gives it.
    gpu::TextureLease verdict;
};

struct Interval {
    Frames frames;
    const Step& step;
    /// Null at the ends of a clip.
    const Step* before = nullptr;
    const Step* after = nullptr;
};

struct Motion {
    /// A coarse grid of the motion that most of the surroundings have.
    gpu::TextureLease backdrop;
    /// From 0 to 1: how surely a pixel stays in place, in front of all else.
    gpu::TextureLease overlay;
    /// These have a layer for each frame, as prepare.comp writes them.
    gpu::TextureLease pixels;
    gpu::TextureLease accelerations;
};

/// The stages below, in order.
Motion analyse_motion(gpu::Dispatcher& gpu, const Interval& interval);

gpu::TextureLease find_backdrop(gpu::Dispatcher& gpu, const gl::TextureRef& flow);
gpu::TextureLease find_overlay(gpu::Dispatcher& gpu, const Frames& frames, const gl::TextureRef& flow,
                               const gl::TextureRef& backdrop);
/// Fills in the pixels and the accelerations.
void prepare_pixels(gpu::Dispatcher& gpu, const Interval& interval, Motion& motion);
/// For each frame and tile, the motion of a small thing that the flow has lost, or zero.
gpu::TextureLease find_strays(gpu::Dispatcher& gpu, const Frames& frames, const gl::TextureRef& pixels);
/// The pixels' motions, with a stray's where that fits better.
gpu::TextureLease adopt_strays(gpu::Dispatcher& gpu, const Frames& frames, const gl::TextureRef& pixels,
                               const gl::TextureRef& strays);

} // namespace parallax::video
