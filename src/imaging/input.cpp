#include "imaging/input.hpp"

#include "core/fail.hpp"
#include "gpu/host_texture.hpp"

namespace parallax::imaging {
namespace {

bool is_srgb(GLenum format) {
    switch (format) {
    case GL_SRGB:
    case GL_SRGB8:
    case GL_SRGB_ALPHA:
    case GL_SRGB8_ALPHA8:
    case GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM:
        return true;
    default:
        return false;
    }
}

} // namespace

Input inspect_input(TextureView view, std::string_view role) {
    const gl::TextureRef texture = gpu::inspect_texture(view, role);
    const int channels = gpu::channel_count(texture);
    if (channels == 2 || gl::holds_integers(texture.id, texture.level) ||
        gl::level_parameter(texture.id, texture.level, GL_TEXTURE_DEPTH_SIZE) > 0 ||
        texture.format == GL_STENCIL_INDEX8)
        refuse(role, " must be grey, RGB or RGBA, with normalised or float samples");
    return {texture, is_srgb(texture.format) ? Input::srgb : channels == 1 ? Input::grey : Input::colour};
}

void require_same_size(const Input& first, const Input& second) {
    if (first.size != second.size)
        refuse("the two images differ in size: ", first.size, " and ", second.size);
}

} // namespace parallax::imaging
