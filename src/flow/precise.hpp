// Refining a smooth flow to the last hundredth of a pixel, as particle images and speckle allow.
//
// A small window follows detail and a large one averages noise, and no one size suits both a vortex and the
// still fluid around it. So each iteration rebuilds the flow from its affine trend through ever smaller
// windows, and takes from each only what stands out from the measured noise.
#pragma once

#include "gpu/dispatcher.hpp"

#include <array>

namespace parallax::flow {

/// Widths are those of Gaussians, in pixels. Brightness runs from 0 to 255.
struct PreciseTuning {
    int iterations = 3;
    /// The weight of a pixel's neighbours in the blur against aliasing.
    float softening = 0.16F;
    /// Of the window in which the gain, the offset and the residuals' variance are found.
    float exposure_sigma = 8;
    /// Of the residuals: what rounding to 8 bits leaves.
    float least_variance = 0.05F;
    /// The residual, in deviations, that halves a pixel's weight.
    float outlier_deviations = 4;
    /// A share of the tensor's trace, which holds the flow along an edge.
    float damping = 0.02F;
    float trend_sigma = 24;
    /// The first window's change is taken whole.
    std::array<float, 5> sigmas{40, 16, 8, 4, 2.5F};
    /// A change is judged over twice its window, or at least this.
    float least_evidence_sigma = 10;
    /// How many times the noise's energy a change must have before any of it is taken.
    float significance = 4;
};

/// One layer of a pyramid's level 0, and of the masks' pyramid if there is one.
struct Luma {
    gl::TextureRef images;
    gl::TextureRef masks;
    int layer = 0;
};

/// GL_R32F, blurred over 3x3 pixels, and infinite where those reach outside the mask.
gpu::TextureLease soften(gpu::Dispatcher& gpu, const Luma& luma, float side_weight);

/// The softened picture, pulled back along a flow in cells, or at rest without one. Infinite beyond the
/// frame.
gpu::TextureLease resample(gpu::Dispatcher& gpu, const gl::TextureRef& picture, const gl::TextureRef& cells);

/// Refines `flow` in place. It must be known, and right to about a pixel already.
void make_precise(gpu::Dispatcher& gpu, const Luma& first, const Luma& second, const gl::TextureRef& flow);

} // namespace parallax::flow
