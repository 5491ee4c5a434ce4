// Finding a pair's disparities by matching small copies of it.
#pragma once

#include "stereo/stages.hpp"

namespace parallax::stereo {

struct CoarseMatch {
    /// Sparse, in pixels of the small copies.
    gpu::TextureLease disparities;
    gpu::TextureLease confidence;
    /// The pair's pixels for each of those.
    int factor = 1;
};

CoarseMatch match_coarsely(gpu::Dispatcher& gpu, const Pair& pair, std::size_t memory_limit);

/// The same in host memory.
struct CoarseSamples {
    const float* disparities;
    const float* confidence;
    Size size;
    int factor;
};

/// `searched` is the range that the result's `out_of_range` refers to.
RangeSurvey summarise(const CoarseSamples& coarse, DisparityRange searched);

} // namespace parallax::stereo
