// The network that refines a classical flow. docs/learned.md describes it.
#pragma once

#include "learned/fields.hpp"
#include "learned/weights.hpp"

namespace parallax::learned {

/// The embedded weights, at the fastest precision that the driver has.
Weights load_weights(const gl::Capabilities& capabilities);

struct Task {
    /// From `prepare`, with the first image as the source.
    FramePair pictures;
    /// The classical flows, at full size.
    gl::TextureRef forward, backward;
};

/// The backward verdict is optional, and costs about three quarters as much again.
void refine(gpu::Dispatcher& gpu, const Weights& weights, const Task& task, const Verdict& forward,
            const Verdict& backward);

} // namespace parallax::learned
