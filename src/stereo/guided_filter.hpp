// Aggregation by the guided filter.
#pragma once

#include "stereo/volume.hpp"

namespace parallax::stereo {

/// Filters in place, and multiplies by `gain`.
Volume guided_filter(gpu::Dispatcher& gpu, const GuidedAggregation& guided, Volume costs,
                     const gl::TextureRef& guide, float gain);
void add_guided_footprint(Footprint& footprint, const GuidedAggregation& guided, const VolumeShape& shape);

} // namespace parallax::stereo
