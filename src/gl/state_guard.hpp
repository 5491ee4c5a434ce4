// Leaving the host's context as it was found.
#pragma once

#include "gl/buffer.hpp"
#include "gl/subroutines.hpp"
#include "gl/texture.hpp"

#include <array>
#include <optional>

namespace parallax::gl {

/// The only way that passes bind anything. It saves a binding when first asked to change it, so a run pays
/// for the units that it uses and no others, and restores them all when it ends.
class BindingGuard {
public:
    static constexpr int texture_units = 16;
    static constexpr int image_units = 8;
    static constexpr int storage_units = 8;

    BindingGuard() = default;
    BindingGuard(const BindingGuard&) = delete;
    BindingGuard& operator=(const BindingGuard&) = delete;
    ~BindingGuard();

    void use_program(GLuint program);
    void bind_texture(int unit, const TextureRef& texture, const Sampler& sampler);
    void bind_image(int unit, const TextureRef& texture, GLenum access);
    void bind_storage(int unit, const BufferRef& buffer);
    void bind_read_framebuffer(GLuint framebuffer);

private:
    struct TextureUnit {
        GLint plain, array, sampler;
    };
    struct ImageUnit {
        GLint texture, level, layered, layer, access, format;
    };
    struct StorageUnit {
        GLuint buffer;
        GLintptr offset;
        GLsizeiptr bytes;
    };

    void restore_textures() const;
    void restore_program() const;

    std::optional<GLint> program_;
    SubroutineChoices subroutines_;
    std::optional<GLint> read_framebuffer_;
    std::array<std::optional<TextureUnit>, texture_units> textures_;
    std::array<std::optional<ImageUnit>, image_units> images_;
    std::array<std::optional<StorageUnit>, storage_units> storage_;
};

/// Binds a buffer, or none, to a target for its lifetime.
class BufferBindingGuard {
public:
    BufferBindingGuard(GLenum target, GLenum binding, GLuint buffer);
    BufferBindingGuard(const BufferBindingGuard&) = delete;
    BufferBindingGuard& operator=(const BufferBindingGuard&) = delete;
    ~BufferBindingGuard();

private:
    GLenum target_;
    GLint saved_;
};

/// Switches off the scales, biases and maps that a compatibility profile applies to copied pixels.
class PixelTransferGuard {
public:
    PixelTransferGuard();
    PixelTransferGuard(const PixelTransferGuard&) = delete;
    PixelTransferGuard& operator=(const PixelTransferGuard&) = delete;
    ~PixelTransferGuard();

private:
    std::vector<std::pair<GLenum, GLfloat>> changed_;
};

/// Makes pixel transfers in one direction tightly packed for its lifetime, through the buffer or host memory.
class PixelStoreGuard {
public:
    enum class Direction { pack, unpack };

    explicit PixelStoreGuard(Direction direction, GLuint buffer = 0);
    PixelStoreGuard(const PixelStoreGuard&) = delete;
    PixelStoreGuard& operator=(const PixelStoreGuard&) = delete;
    ~PixelStoreGuard();

private:
    using Names = std::array<GLenum, 7>;
    static const Names& names_for(Direction direction);

    BufferBindingGuard buffer_;
    PixelTransferGuard unchanged_values_;
    const Names& names_;
    std::array<GLint, 7> saved_{};
    /// GL_MESA_pack_invert was turning rows upside down.
    bool was_inverting_;
};

} // namespace parallax::gl
