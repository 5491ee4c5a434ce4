// Checking the caller's textures, and writing results into them.
#pragma once

#include "gpu/dispatcher.hpp"

#include <parallax/texture.hpp>

#include <initializer_list>
#include <string_view>

namespace parallax::gpu {

/// Refuses anything but a 2D texture with storage. `role` names it in errors: "the first image".
gl::TextureRef inspect_texture(TextureView view, std::string_view role);

/// Also refuses any other size, or any format but the given GL_R32F or GL_RG32F.
gl::TextureRef inspect_texture(TextureView view, std::string_view role, GLenum format, Size size);

/// The same, but an empty view gives an empty reference.
gl::TextureRef inspect_optional_texture(TextureView view, std::string_view role, GLenum format, Size size);

int channel_count(const gl::TextureRef& texture);

/// Refuses a run in which an output is also another output or an input.
void require_distinct(std::initializer_list<TextureView> outputs, std::initializer_list<TextureView> inputs);

/// Where a pass stores a result. That is the host's texture itself, unless its filter state makes it
/// incomplete, in which case stores would be dropped: then it is scratch, which `deliver` copies over.
class Output : public gl::TextureRef {
public:
    /// Empty if `target` is.
    Output(Dispatcher& gpu, const gl::TextureRef& target);

    void deliver(Dispatcher& gpu) const;

private:
    gl::TextureRef target_;
    TextureLease stand_in_;
};

} // namespace parallax::gpu
