// What the passes of one pyramid level share.
#pragma once

#include "core/arithmetic.hpp"
#include "flow/tuning.hpp"
#include "gpu/dispatcher.hpp"

#include <parallax/flow.hpp>

namespace parallax::flow {

/// Also the layer of a patch field.
enum Direction : int { forward = 0, backward = 1 };

struct Level {
    int number = 0;
    /// This level of the pyramid, and its layer that holds the first image.
    gl::TextureRef images;
    int first_layer = 0;
    /// This level of the masks' pyramid, if there are masks.
    gl::TextureRef masks;
    /// The patch field of the level above.
    gl::TextureRef coarser;

    int patch_size = 8;
    int stride = 4;
    bool checked = false;
    /// 1 for the forward flow alone, 2 for both.
    int directions = 1;
    /// In this level's pixels.
    float max_motion = 1e6F;

    Size size() const { return images.size; }
    Size grid() const { return ceil_div(size(), stride); }
    /// Full-resolution pixels in one of this level's.
    float scale() const { return static_cast<float>(1 << number); }

    /// The uniforms of level.glsl and patch_field.glsl, for a dispatch whose first slice is `direction`.
    std::array<gpu::Uniform, 8> uniforms(Direction direction = forward) const {
        const glm::vec2 pixels = to_vec2(size());
        const glm::vec2 field = to_vec2(grid()) * static_cast<float>(stride);
        const glm::vec2 coarser_field = to_vec2(coarser.size) * static_cast<float>(2 * stride);
        return {{{"level_size", pixels},
                 {"texel_size", 1.0F / pixels},
                 {"first_layer", first_layer},
                 {"first_direction", static_cast<int>(direction)},
                 {"grid", grid()},
                 {"stride", stride},
                 {"to_field", 1.0F / field},
                 {"to_coarser_field", 1.0F / coarser_field}}};
    }

    static glm::vec2 to_vec2(Size size) { return {size.width, size.height}; }
};

} // namespace parallax::flow
