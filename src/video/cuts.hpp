// Scene cuts, decided on the GPU so that later passes can act on them without a wait.
#pragma once

#include "gpu/dispatcher.hpp"
#include "imaging/input.hpp"

namespace parallax::video {

/// A GL_R32F texel: 1 for a cut, else 0.
gpu::TextureLease detect_cut(gpu::Dispatcher& gpu, const imaging::Input& first, const imaging::Input& second,
                             const gl::TextureRef& flow);

/// The flow as a guess for the next pair: unknown throughout if the verdict is a cut.
gpu::TextureLease carry_flow(gpu::Dispatcher& gpu, const gl::TextureRef& flow, const gl::TextureRef& verdict);

/// Waits for the GPU.
bool read_verdict(Device& device, const gl::TextureRef& verdict);

} // namespace parallax::video
