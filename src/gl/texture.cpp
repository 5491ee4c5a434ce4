#include "gl/texture.hpp"

#include "gl/capabilities.hpp"
#include "gl/memory_watch.hpp"

#include <algorithm>
#include <array>

namespace parallax::gl {
namespace {

GLenum clear_format(GLuint texture) {
    return holds_integers(texture, 0) ? GL_RGBA_INTEGER : GL_RGBA;
}

} // namespace

Texture::Texture(const Shape& shape) : shape_(shape) {
    // Scratch with a margin can pass the limit when the images do not.
    const int limit = get_integer(GL_MAX_TEXTURE_SIZE);
    if (std::max(shape.size.width, shape.size.height) > limit)
        refuse("these images and options need a ", shape.size, " texture, but this GPU's limit is ", limit,
               " pixels a side; use smaller images");
    MemoryWatch watch;
    GLuint id = 0;
    glCreateTextures(shape.target(), 1, &id);
    handle_ = Handle<Texture>(id);
    if (shape.layers > 0)
        glTextureStorage3D(id, 1, shape.format, shape.size.width, shape.size.height, shape.layers);
    else
        glTextureStorage2D(id, 1, shape.format, shape.size.width, shape.size.height);
    watch.require_room_for("a ", shape.size, " texture");
    // A first use, so that a driver which puts off allocating fails now and not in some later frame.
    glClearTexSubImage(id, 0, 0, 0, 0, 1, 1, 1, clear_format(id), GL_UNSIGNED_BYTE, nullptr);
    watch.require_room_for("a ", shape.size, " texture");

    glTextureParameteri(id, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTextureParameteri(id, GL_TEXTURE_MAG_FILTER, GL_NEAREST);

    std::size_t texel_bits = 0;
    for (const GLenum channel :
         {GL_TEXTURE_RED_SIZE, GL_TEXTURE_GREEN_SIZE, GL_TEXTURE_BLUE_SIZE, GL_TEXTURE_ALPHA_SIZE})
        texel_bits += level_parameter(id, 0, channel);
    bytes_ = shape.size.area() * std::max(shape.layers, 1) * texel_bits / 8;
}

void Texture::poison() const {
    // All ones: NaN as a float, the largest value as an integer.
    constexpr std::array<GLuint, 4> texel{~0U, ~0U, ~0U, ~0U};
    const GLuint id = handle_.get();
    const GLint type = level_parameter(id, 0, GL_TEXTURE_RED_TYPE);
    glClearTexImage(id, 0, clear_format(id), type == GL_FLOAT ? GL_FLOAT : GL_UNSIGNED_INT, texel.data());
}

GLint texture_parameter(GLuint texture, GLenum name) {
    GLint value = 0;
    glGetTextureParameteriv(texture, name, &value);
    return value;
}

GLint level_parameter(GLuint texture, int level, GLenum name) {
    GLint value = 0;
    glGetTextureLevelParameteriv(texture, level, name, &value);
    return value;
}

bool holds_integers(GLuint texture, int level) {
    const GLint type = level_parameter(texture, level, GL_TEXTURE_RED_TYPE);
    return type == GL_INT || type == GL_UNSIGNED_INT;
}

Sampler::Sampler(GLint filter) {
    GLuint id = 0;
    glCreateSamplers(1, &id);
    handle_ = Handle<Sampler>(id);
    glSamplerParameteri(id, GL_TEXTURE_MIN_FILTER, filter);
    glSamplerParameteri(id, GL_TEXTURE_MAG_FILTER, filter);
    glSamplerParameteri(id, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(id, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

} // namespace parallax::gl
