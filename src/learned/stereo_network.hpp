// The network that refines a classical disparity map. docs/learned.md describes it.
#pragma once

#include "imaging/input.hpp"
#include "learned/surfaces.hpp"
#include "learned/weights.hpp"

namespace parallax::learned {

struct StereoTask {
    imaging::Input left, right;
    /// The classical maps, without holes.
    gl::TextureRef disparity, confidence;
};

/// Looks at the rows `seen`, and writes those that the verdict names.
void refine(gpu::Dispatcher& gpu, const Weights& weights, const StereoTask& task, Rows seen,
            const StereoVerdict& verdict);

/// The most scratch that `refine` takes for a band of this size.
std::size_t stereo_scratch_bytes(Size band);

} // namespace parallax::learned
