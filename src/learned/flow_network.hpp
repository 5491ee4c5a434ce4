// The network that refines a classical flow. docs/learned.md describes it.
#pragma once

#include "learned/fields.hpp"
#include "learned/weights.hpp"

namespace parallax::learned {

struct FlowTask {
    /// From `prepare`, with the first image as the source.
    FramePair pictures;
    /// The classical flows, at full size.
    gl::TextureRef forward, backward;
};

/// The backward verdict is optional, and costs about three quarters as much again.
void refine(gpu::Dispatcher& gpu, const Weights& weights, const FlowTask& task, const Verdict& forward,
            const Verdict& backward);

} // namespace parallax::learned
