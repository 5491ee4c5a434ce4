// Finding a pair's disparities by matching small copies of it.
#pragma once

#include "stereo/stages.hpp"

namespace parallax::stereo {

struct CoarseMatch {
    /// Sparse, in pixels of the small copies.
    gpu::TextureLease disparities;
    /// The pair's pixels for each of those.
    gpu::TextureLease confidence;
    int factor = 1;
};

CoarseMatch match_coarsely(gpu::Dispatcher& gpu, const Pair& pair, std::size_t memory_limit);

/// `searched` is the range that the result's `out_of_range` refers to.
RangeSurvey summarise(const Image& coarse_disparities, const Image& confidence, int factor,
                      DisparityRange searched);

} // namespace parallax::stereo
