// The passes that move a picture's pixels on the way to the matcher and back.
#pragma once

#include "camera/drift.hpp"
#include "gpu/dispatcher.hpp"
#include "imaging/input.hpp"

#include <parallax/camera.hpp>

namespace parallax::camera {

/// `map` is a `rectification_map`, of the target's size.
void remap(gpu::Dispatcher& gpu, const imaging::Input& raw, const gl::TextureRef& map,
           const gl::TextureRef& target);

/// Makes the columns of a stacked rig's picture into rows, with the second camera on the right.
gpu::TextureLease lay_down(gpu::Dispatcher& gpu, const gl::TextureRef& upright, Placement second);
/// The reverse.
gpu::TextureLease stand_up(gpu::Dispatcher& gpu, const gl::TextureRef& lying, Placement second);

/// The right picture without the drift. Its first and last rows stand in for those beyond them.
gpu::TextureLease remove_drift(gpu::Dispatcher& gpu, const gl::TextureRef& right, const RowDrift& drift);

} // namespace parallax::camera
