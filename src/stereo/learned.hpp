// The learned refinement as stereo's last stage, in as many bands as the memory limit asks for.
#pragma once

#include "learned/stereo_network.hpp"
#include "stereo/stages.hpp"

namespace parallax::stereo {

/// Whether the options ask for the network, and their memory limit has room for a band of it beside
/// the matcher.
bool runs_network(const gl::Capabilities& capabilities, const StereoOptions& options, Size size);

/// `estimate`, and then the network, for options that run it.
void estimate_learned(gpu::Dispatcher& gpu, const learned::Weights& weights, const StereoOptions& options,
                      const Pair& pair, const gl::TextureRef& disparity, const gl::TextureRef& confidence);

} // namespace parallax::stereo
