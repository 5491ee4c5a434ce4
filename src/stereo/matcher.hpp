// Whole runs, from checked textures and valid options with no automatic range or memory limit.
#pragma once

#include "stereo/stages.hpp"

namespace parallax::stereo {

/// `confidence` may be empty. Throws before any pass if the memory limit cannot be kept. After an
/// optimiser, an island is a speckle unless enough of its points have the least correlation.
void estimate(gpu::Dispatcher& gpu, const StereoOptions& options, const Pair& pair,
              const gl::TextureRef& disparity, const gl::TextureRef& confidence,
              float least_correlation = 0.3F);

/// `right_view` is needed for the consistency check.
void refine(gpu::Dispatcher& gpu, const StereoOptions& options, const gl::TextureRef& source,
            const imaging::Input& left, const gl::TextureRef& right_view, const gl::TextureRef& target);

} // namespace parallax::stereo
