// The stages that work on a disparity map. Each reads one GL_R32F map and writes all of another.
#pragma once

#include "stereo/stages.hpp"

namespace parallax::stereo {

struct Maps {
    gl::TextureRef source;
    gl::TextureRef target;
};

/// `right_view` is the right keys of a selection in `range`, or a GL_R32F map of the right image.
void check_consistency(gpu::Dispatcher& gpu, const ConsistencyCheck& check, const Maps& maps,
                       const gl::TextureRef& right_view, DisparityRange range, int stride);

/// With `correlations`, only the points that have the least correlation count towards an island's area.
void remove_speckles(gpu::Dispatcher& gpu, const SpeckleRemoval& removal, const Maps& maps, int stride,
                     const gl::TextureRef& correlations = {}, float least_correlation = 0);

/// A map with no known pixel becomes the disparity in `range` that is nearest to 0.
void fill_holes(gpu::Dispatcher& gpu, const Maps& maps, DisparityRange range);

/// One iteration. `matched` is the map before the fill, with a point for every `stride` pixels.
void fit_planes(gpu::Dispatcher& gpu, const PlaneFit& fit, const Maps& maps, const gl::TextureRef& guide,
                const gl::TextureRef& matched, int stride, DisparityRange range);

void filter_median(gpu::Dispatcher& gpu, const WeightedMedian& median, const Maps& maps,
                   const gl::TextureRef& guide);

/// To twice the resolution: each pixel takes the median of the nearby points, weighted by likeness of colour.
void enlarge(gpu::Dispatcher& gpu, const Maps& maps, const gl::TextureRef& source_guide,
             const gl::TextureRef& target_guide);

/// Half an iteration: one colour of the checkerboard.
void filter_bilateral(gpu::Dispatcher& gpu, const DisparityBilateralFilter& filter, const Maps& maps,
                      const gl::TextureRef& guide, DisparityRange range, int parity);

/// What confidence is made of, in the matcher's points. `correlations` may be empty.
struct Evidence {
    gl::TextureRef margins;
    gl::TextureRef correlations;
    gl::TextureRef guide;
};

/// `checked` has holes where a check failed; `confidence` has `stride` times its resolution.
void write_confidence(gpu::Dispatcher& gpu, const gl::TextureRef& checked, const Evidence& evidence,
                      int stride, const gl::TextureRef& confidence);

} // namespace parallax::stereo
