// Depth and points on the GPU.
#pragma once

#include "gpu/dispatcher.hpp"

#include <parallax/camera.hpp>

namespace parallax::camera {

struct Reprojection {
    /// GL_R32F, as `depth_from_disparity` gives it.
    gpu::TextureLease depth;
    /// GL_RGBA32F: x, y and z, all unknown where the depth is, or the confidence is too low.
    gpu::TextureLease points;
};

/// Without a `confidence` there are no points.
Reprojection reproject(gpu::Dispatcher& gpu, const StereoRig& rig, const gl::TextureRef& disparity,
                       const gl::TextureRef& confidence, float least_confidence);

} // namespace parallax::camera
