// The learned refinement as stereo's last stage, in as many bands as the memory limit asks for.
#pragma once

#include "learned/stereo_network.hpp"
#include "stereo/stages.hpp"
#include "stereo/tiling.hpp"

namespace parallax::stereo {

/// None if the memory limit has no room for a band beside the matcher.
std::optional<Split> plan_bands(const gl::Capabilities& capabilities, const StereoOptions& options,
                                Size size);

/// `estimate`, and then the network.
void estimate_learned(gpu::Dispatcher& gpu, const learned::Weights& weights, const StereoOptions& options,
                      const Split& bands, const Pair& pair, const gl::TextureRef& disparity,
                      const gl::TextureRef& confidence);

} // namespace parallax::stereo
