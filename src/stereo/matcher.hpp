// Whole runs, from checked textures and valid options with no automatic range or memory limit.
#pragma once

#include "stereo/stages.hpp"

namespace parallax::stereo {

/// For a match that is a step of something larger.
struct Circumstances {
    /// Of the memory limit, which the caller needs for itself.
    std::size_t held_bytes = 0;
    /// After an optimiser, an island is a speckle unless enough of its points have this correlation.
    float least_correlation = 0.3F;
};

/// The scratch that a run takes beside its matcher's.
std::size_t map_bytes(Size size);

/// Whether `estimate` can keep to the memory limit, if this much of that is spoken for.
bool has_room(const gl::Capabilities& capabilities, const StereoOptions& options, Size size,
              std::size_t held_bytes);

/// The classical stages. `confidence` may be empty. Throws before any pass if the memory limit cannot be
/// kept.
void estimate(gpu::Dispatcher& gpu, const StereoOptions& options, const Pair& pair,
              const gl::TextureRef& disparity, const gl::TextureRef& confidence,
              const Circumstances& circumstances = {});

/// `right_view` is needed for the consistency check.
void refine(gpu::Dispatcher& gpu, const StereoOptions& options, const gl::TextureRef& source,
            const imaging::Input& left, const gl::TextureRef& right_view, const gl::TextureRef& target);

} // namespace parallax::stereo
