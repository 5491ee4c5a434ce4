// The passes that only stereo has. tools/training/surfaces.py has the same steps.
#pragma once

#include "learned/tensor.hpp"

namespace parallax::learned {

struct Rows {
    int first = 0;
    int count = 0;
};

/// Some rows of the classical maps, with the disparity as a flow.
struct Band {
    Flow flow;
    gpu::TextureLease confidence;
    int first_row = 0;
};

/// The maps have the images' size, and are GL_R32F.
struct StereoVerdict {
    gl::TextureRef disparity;
    /// Optional.
    gl::TextureRef confidence;
    /// Optional: the holes of this map stay holes.
    gl::TextureRef holes;
    /// The least and the largest disparity.
    glm::vec2 limits;
    Rows rows;
    bool subpixel = true;
};

Band take_band(gpu::Dispatcher& gpu, const gl::TextureRef& disparity, const gl::TextureRef& confidence,
               Rows rows);

/// A pixel may lie on four surfaces: the draft, the classical one, and the nearest and the farthest among its
/// neighbours in the draft. Each gets four channels on how well the pictures match there.
Tensor compare_surfaces(gpu::Dispatcher& gpu, const TensorView& pictures, const gl::TextureRef& draft,
                        const Band& classical);

/// `choice` has half the size, and eight channels for each of 2x2 pixels.
void choose_surfaces(gpu::Dispatcher& gpu, const gl::TextureRef& draft, const Band& classical,
                     const Tensor& choice, const StereoVerdict& verdict);

} // namespace parallax::learned
