// The caller's textures for results that are pictures. Shaders write them through
// imaging/picture_target.glsl.
#pragma once

#include "core/fail.hpp"
#include "gpu/host_texture.hpp"

#include <algorithm>
#include <array>

namespace parallax::imaging {

/// Refuses another size, and the formats that a shader cannot store to.
inline gl::TextureRef inspect_picture_target(TextureView view, Size size) {
    constexpr std::array<GLenum, 8> formats{GL_R8,    GL_R16,    GL_R16F,    GL_R32F,
                                            GL_RGBA8, GL_RGBA16, GL_RGBA16F, GL_RGBA32F};
    const gl::TextureRef texture = gpu::inspect_texture(view, "the target");
    if (std::ranges::count(formats, texture.format) == 0)
        refuse("the target must be GL_R or GL_RGBA of 8, 16, 16F or 32F");
    if (texture.size != size)
        refuse("the target must be ", size, ", not ", texture.size);
    return texture;
}

} // namespace parallax::imaging
