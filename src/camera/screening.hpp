// Taking out of a disparity map what was not measured, and counting what is left.
#pragma once

#include "gpu/dispatcher.hpp"

#include <parallax/camera.hpp>

namespace parallax::camera {

/// Any texture may be empty.
struct Screen {
    /// The rectification maps of a pair that was warped, and the size of its raw pictures.
    gl::TextureRef left_map, right_map;
    Size raw_size;
    /// What `find_margins` gave for a pair that was not, and its pictures.
    gl::TextureRef margins, left, right;
    /// Of the raw left picture.
    gl::TextureRef mask;
    Placement second = Placement::right;
    float least_confidence = 0;
};

/// Pixels that are empty or masked become unknown. Those beside an empty one, in either view, lose their
/// confidence. Then those of too little confidence become unknown; only for that must there be a
/// `confidence`.
void apply(gpu::Dispatcher& gpu, const Screen& screen, const gl::TextureRef& disparity,
           const gl::TextureRef& confidence);

/// A pixel of less confidence is a guess: it was filled in, or had nothing to be matched by.
inline constexpr float measured_confidence = 0.2F;

/// Writes two floats for each row: how many of its depths are known, and how many of those are guesses.
void count_guesses(gpu::Dispatcher& gpu, const gl::TextureRef& depth, const gl::TextureRef& confidence,
                   const gl::BufferRef& counts);

} // namespace parallax::camera
