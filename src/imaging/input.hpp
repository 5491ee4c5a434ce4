// The caller's pictures, in whatever format they come. Shaders read them through imaging/input.glsl.
#pragma once

#include "gl/texture.hpp"

#include <parallax/texture.hpp>

#include <string_view>

namespace parallax::imaging {

struct Input : gl::TextureRef {
    /// Matches the constants in input.glsl.
    enum Encoding : int { grey = 0, colour = 1, srgb = 2, grey_srgb = 3 };
    Encoding encoding = grey;
};

/// Refuses what is not a grey or colour picture. `role` names it in errors: "the first image".
Input inspect_input(TextureView view, std::string_view role);

void require_same_size(const Input& first, const Input& second);

} // namespace parallax::imaging
