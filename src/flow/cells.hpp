// A smooth flow, held at the centres of cells of 4x4 pixels.
#pragma once

#include "gpu/dispatcher.hpp"

namespace parallax::flow {

/// As in flow/cells.glsl.
inline constexpr int cell_side = 4;

/// Smooths cells of flow and weight by local affine fits, in a Gaussian window whose `sigma` is in pixels.
gpu::TextureLease fit_trend(gpu::Dispatcher& gpu, const gl::TextureRef& cells, float sigma);

} // namespace parallax::flow
