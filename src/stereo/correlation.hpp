// What follows an optimiser, which leaves terraces on slopes and makes up surfaces in noise: the map is held
// against the images themselves. Maps, guides and the GL_R8 correlations are in the matcher's points.
#pragma once

#include "stereo/refinement.hpp"

namespace parallax::stereo {

/// Finds the disparities' fractions, if the options want them, and how well the images agree at each point.
void correlate(gpu::Dispatcher& gpu, const StereoOptions& options, const Maps& maps, const Pair& pair,
               int stride, const gl::TextureRef& correlations);

void smooth_weak_matches(gpu::Dispatcher& gpu, const Maps& maps, const gl::TextureRef& correlations,
                         const gl::TextureRef& guide, int stride);

} // namespace parallax::stereo
