#include "gpu/host_texture.hpp"

#include "core/fail.hpp"
#include "gl/workarounds.hpp"

#include <algorithm>
#include <bit>

namespace parallax::gpu {
namespace {

bool is_surely_complete(const gl::TextureRef& texture) {
    const GLint filter = gl::texture_parameter(texture.id, GL_TEXTURE_MIN_FILTER);
    return filter == GL_NEAREST || filter == GL_LINEAR ||
           gl::texture_parameter(texture.id, GL_TEXTURE_IMMUTABLE_FORMAT);
}

int base_level(GLuint texture) {
    const GLint level = gl::texture_parameter(texture, GL_TEXTURE_BASE_LEVEL);
    const GLint immutable_levels = gl::texture_parameter(texture, GL_TEXTURE_IMMUTABLE_LEVELS);
    return immutable_levels > 0 ? std::min(level, immutable_levels - 1) : level;
}

} // namespace

gl::TextureRef inspect_texture(TextureView view, std::string_view role) {
    if (!glIsTexture(view.id))
        refuse(role, " (name ", view.id, ") is not a texture in the current context");
    if (gl::workaround::texture_target(view.id) != GL_TEXTURE_2D)
        refuse(role, " must be a GL_TEXTURE_2D");
    const int level = base_level(view.id);
    if (level >= static_cast<int>(std::bit_width<unsigned>(gl::get_integer(GL_MAX_TEXTURE_SIZE))))
        refuse(role, " has no storage at its base level of ", level);
    const Size size{gl::level_parameter(view.id, level, GL_TEXTURE_WIDTH),
                    gl::level_parameter(view.id, level, GL_TEXTURE_HEIGHT)};
    if (size.area() == 0)
        refuse(role, " has no storage");
    const auto format = static_cast<GLenum>(gl::level_parameter(view.id, level, GL_TEXTURE_INTERNAL_FORMAT));
    return {{format, size}, view.id, level};
}

gl::TextureRef inspect_texture(TextureView view, std::string_view role, GLenum format, Size size) {
    const gl::TextureRef texture = inspect_texture(view, role);
    if (texture.format != format)
        refuse(role, " must be ", format == GL_RG32F ? "GL_RG32F (two floats" : "GL_R32F (one float",
               " a pixel)");
    if (texture.size != size)
        refuse(role, " must be ", size, " like the images, not ", texture.size);
    return texture;
}

gl::TextureRef inspect_optional_texture(TextureView view, std::string_view role, GLenum format, Size size) {
    return view ? inspect_texture(view, role, format, size) : gl::TextureRef{};
}

int channel_count(const gl::TextureRef& texture) {
    const auto has = [&](GLenum channel) {
        return gl::level_parameter(texture.id, texture.level, channel) > 0;
    };
    if (has(GL_TEXTURE_BLUE_SIZE))
        return has(GL_TEXTURE_ALPHA_SIZE) ? 4 : 3;
    return has(GL_TEXTURE_GREEN_SIZE) ? 2 : 1;
}

void require_distinct(std::initializer_list<TextureView> outputs, std::initializer_list<TextureView> inputs) {
    for (const TextureView output : outputs) {
        const auto same = [&](TextureView other) { return other.id == output.id; };
        if (output && std::count_if(outputs.begin(), outputs.end(), same) +
                              std::count_if(inputs.begin(), inputs.end(), same) >
                          1)
            refuse("texture ", output.id, " is given twice; each output needs a texture of its own");
    }
}

Output::Output(Dispatcher& gpu, const gl::TextureRef& target) : gl::TextureRef(target), target_(target) {
    if (target && !is_surely_complete(target)) {
        stand_in_ = gpu.texture(target.format, target.size);
        gl::TextureRef::operator=(stand_in_);
    }
}

void Output::deliver(Dispatcher& gpu) const {
    if (stand_in_)
        gpu.copy(stand_in_, target_);
}

} // namespace parallax::gpu
