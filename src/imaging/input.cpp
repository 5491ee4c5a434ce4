#include "imaging/input.hpp"

#include "core/fail.hpp"
#include "gpu/host_texture.hpp"

namespace parallax::imaging {
namespace {

bool is_srgb(GLenum format) {
    const auto within = [&](GLenum first, GLenum last) { return format >= first && format <= last; };
    // The first run has the plain, luminance, generic compressed and S3TC formats.
    return within(GL_SRGB, GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT) ||
           within(GL_COMPRESSED_SRGB8_ALPHA8_ASTC_4x4_KHR, GL_COMPRESSED_SRGB8_ALPHA8_ASTC_12x12_KHR) ||
           format == GL_SR8_EXT || format == GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM ||
           format == GL_COMPRESSED_SRGB8_ETC2 || format == GL_COMPRESSED_SRGB8_PUNCHTHROUGH_ALPHA1_ETC2 ||
           format == GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC;
}

} // namespace

Input inspect_input(TextureView view, std::string_view role) {
    const gl::TextureRef texture = gpu::inspect_texture(view, role);
    const int channels = gpu::channel_count(texture);
    if (channels == 2 || gl::holds_integers(texture.id, texture.level) ||
        gl::level_parameter(texture.id, texture.level, GL_TEXTURE_DEPTH_SIZE) > 0 ||
        texture.format == GL_STENCIL_INDEX8)
        refuse(role, " must be grey, RGB or RGBA, with normalised or float samples");
    if (is_srgb(texture.format))
        return {texture, channels == 1 ? Input::grey_srgb : Input::srgb};
    return {texture, channels == 1 ? Input::grey : Input::colour};
}

void require_same_size(const Input& first, const Input& second) {
    if (first.size != second.size)
        refuse("the two images differ in size: ", first.size, " and ", second.size);
}

} // namespace parallax::imaging
