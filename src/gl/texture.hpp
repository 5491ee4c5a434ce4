// Textures and samplers.
#pragma once

#include "gl/handle.hpp"

#include <parallax/image.hpp>

namespace parallax::gl {

struct TextureShape {
    GLenum format = GL_NONE;
    Size size;
    /// 0 for a plain 2D texture, else the layers of an array.
    int layers = 0;

    GLenum target() const { return layers > 0 ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D; }
    friend bool operator==(const TextureShape&, const TextureShape&) = default;
};

/// Borrows a texture, ours or the host's.
struct TextureRef : TextureShape {
    GLuint id = 0;
    /// The level that holds the image: a host may have moved its base level.
    int level = 0;

    explicit operator bool() const { return id != 0; }
};

/// One level of immutable storage.
class Texture {
public:
    using Shape = TextureShape;
    using Ref = TextureRef;

    /// Throws if the GPU has no room.
    explicit Texture(const Shape& shape);

    Ref ref() const { return {shape_, handle_.get()}; }
    const Shape& shape() const { return shape_; }
    std::size_t bytes() const { return bytes_; }
    /// Sets every texel to a value that no pass would write.
    void poison() const;

    static void destroy(GLuint id) { glDeleteTextures(1, &id); }

private:
    Handle<Texture> handle_;
    Shape shape_;
    std::size_t bytes_ = 0;
};

GLint texture_parameter(GLuint texture, GLenum name);
GLint level_parameter(GLuint texture, int level, GLenum name);
bool holds_integers(GLuint texture, int level);

/// Clamps to the edge and ignores mipmaps, which makes any host texture complete.
class Sampler {
public:
    explicit Sampler(GLint filter);

    GLuint id() const { return handle_.get(); }

    static void destroy(GLuint id) { glDeleteSamplers(1, &id); }

private:
    Handle<Sampler> handle_;
};

} // namespace parallax::gl
