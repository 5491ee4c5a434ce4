#include "gl/state_guard.hpp"

#include "gl/capabilities.hpp"

namespace parallax::gl {
namespace {

GLint64 get_integer64(GLenum name, GLuint index) {
    GLint64 value = 0;
    glGetInteger64i_v(name, index, &value);
    return value;
}

// Unlike glBindBufferRange, the multi-bind calls leave the generic binding alone.
void bind_storage_range(int unit, GLuint buffer, GLintptr offset, GLsizeiptr bytes) {
    if (bytes > 0)
        glBindBuffersRange(GL_SHADER_STORAGE_BUFFER, unit, 1, &buffer, &offset, &bytes);
    else
        glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, unit, 1, &buffer);
}

} // namespace

void BindingGuard::use_program(GLuint program) {
    if (!program_) {
        const GLint current = get_integer(GL_CURRENT_PROGRAM);
        subroutines_ = current_subroutines(current);
        program_ = current;
    }
    glUseProgram(program);
}

void BindingGuard::bind_texture(int unit, const TextureRef& texture, const Sampler& sampler) {
    if (auto& saved = textures_.at(unit); !saved) {
        const GLint active = get_integer(GL_ACTIVE_TEXTURE);
        glActiveTexture(GL_TEXTURE0 + unit);
        saved = {get_integer(GL_TEXTURE_BINDING_2D), get_integer(GL_TEXTURE_BINDING_2D_ARRAY),
                 get_integer(GL_SAMPLER_BINDING)};
        glActiveTexture(active);
    }
    glBindTextureUnit(unit, texture.id);
    glBindSampler(unit, sampler.id());
}

void BindingGuard::bind_image(int unit, const TextureRef& texture, GLenum access) {
    if (auto& saved = images_.at(unit); !saved)
        saved = {get_integer(GL_IMAGE_BINDING_NAME, unit),    get_integer(GL_IMAGE_BINDING_LEVEL, unit),
                 get_integer(GL_IMAGE_BINDING_LAYERED, unit), get_integer(GL_IMAGE_BINDING_LAYER, unit),
                 get_integer(GL_IMAGE_BINDING_ACCESS, unit),  get_integer(GL_IMAGE_BINDING_FORMAT, unit)};
    glBindImageTexture(unit, texture.id, texture.level, texture.layers > 0, 0, access, texture.format);
}

void BindingGuard::bind_storage(int unit, const BufferRef& buffer) {
    if (auto& saved = storage_.at(unit); !saved)
        saved = {static_cast<GLuint>(get_integer(GL_SHADER_STORAGE_BUFFER_BINDING, unit)),
                 get_integer64(GL_SHADER_STORAGE_BUFFER_START, unit),
                 get_integer64(GL_SHADER_STORAGE_BUFFER_SIZE, unit)};
    bind_storage_range(unit, buffer.id, static_cast<GLintptr>(buffer.offset),
                       static_cast<GLsizeiptr>(buffer.bytes));
}

void BindingGuard::bind_read_framebuffer(GLuint framebuffer) {
    if (!read_framebuffer_)
        read_framebuffer_ = get_integer(GL_READ_FRAMEBUFFER_BINDING);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
}

// Target by target, because glBindTextureUnit with 0 would also clear the unit's other targets.
void BindingGuard::restore_textures() const {
    const GLint active = get_integer(GL_ACTIVE_TEXTURE);
    for (int unit = 0; unit < texture_units; ++unit) {
        if (const auto& saved = textures_[unit]) {
            glActiveTexture(GL_TEXTURE0 + unit);
            glBindTexture(GL_TEXTURE_2D, saved->plain);
            glBindTexture(GL_TEXTURE_2D_ARRAY, saved->array);
            glBindSampler(unit, saved->sampler);
        }
    }
    glActiveTexture(active);
}

void BindingGuard::restore_program() const {
    // A program that the host has deleted, or failed to link anew, worked only while it stayed current.
    GLint usable = *program_ == 0;
    if (glIsProgram(*program_))
        glGetProgramiv(*program_, GL_LINK_STATUS, &usable);
    glUseProgram(usable ? *program_ : 0);
    if (usable)
        choose_subroutines(subroutines_);
}

BindingGuard::~BindingGuard() {
    restore_textures();
    for (int unit = 0; unit < image_units; ++unit)
        if (const auto& saved = images_[unit])
            glBindImageTexture(unit, saved->texture, saved->level, saved->layered != 0, saved->layer,
                               saved->access, saved->format);
    for (int unit = 0; unit < storage_units; ++unit)
        if (const auto& saved = storage_[unit])
            bind_storage_range(unit, saved->buffer, saved->offset, saved->bytes);
    if (read_framebuffer_)
        glBindFramebuffer(GL_READ_FRAMEBUFFER, *read_framebuffer_);
    if (program_)
        restore_program();
}

BufferBindingGuard::BufferBindingGuard(GLenum target, GLenum binding, GLuint buffer)
    : target_(target), saved_(get_integer(binding)) {
    glBindBuffer(target, buffer);
}

BufferBindingGuard::~BufferBindingGuard() {
    glBindBuffer(target_, saved_);
}

PixelTransferGuard::PixelTransferGuard() {
    if (!is_compatibility_profile())
        return;
    const auto neutralise = [&](GLenum name, GLfloat neutral) {
        GLfloat value = 0;
        glGetFloatv(name, &value);
        if (value != neutral) {
            changed_.emplace_back(name, value);
            glPixelTransferf(name, neutral);
        }
    };
    for (const GLenum name : {GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE, GL_ALPHA_SCALE})
        neutralise(name, 1);
    for (const GLenum name : {GL_RED_BIAS, GL_GREEN_BIAS, GL_BLUE_BIAS, GL_ALPHA_BIAS, GL_MAP_COLOR})
        neutralise(name, 0);
}

PixelTransferGuard::~PixelTransferGuard() {
    for (const auto& [name, value] : changed_)
        glPixelTransferf(name, value);
}

const PixelStoreGuard::Names& PixelStoreGuard::names_for(Direction direction) {
    static constexpr Names pack{GL_PACK_ALIGNMENT,   GL_PACK_ROW_LENGTH, GL_PACK_IMAGE_HEIGHT,
                                GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS,  GL_PACK_SKIP_IMAGES,
                                GL_PACK_SWAP_BYTES};
    static constexpr Names unpack{GL_UNPACK_ALIGNMENT,   GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT,
                                  GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,  GL_UNPACK_SKIP_IMAGES,
                                  GL_UNPACK_SWAP_BYTES};
    return direction == Direction::pack ? pack : unpack;
}

PixelStoreGuard::PixelStoreGuard(Direction direction, GLuint buffer)
    : buffer_(direction == Direction::pack ? GL_PIXEL_PACK_BUFFER : GL_PIXEL_UNPACK_BUFFER,
              direction == Direction::pack ? GL_PIXEL_PACK_BUFFER_BINDING : GL_PIXEL_UNPACK_BUFFER_BINDING,
              buffer),
      names_(names_for(direction)),
      was_inverting_(direction == Direction::pack && epoxy_has_gl_extension("GL_MESA_pack_invert") &&
                     get_integer(GL_PACK_INVERT_MESA) != 0) {
    if (was_inverting_)
        glPixelStorei(GL_PACK_INVERT_MESA, GL_FALSE);
    for (std::size_t i = 0; i < names_.size(); ++i) {
        const bool is_alignment = i == 0;
        saved_[i] = get_integer(names_[i]);
        glPixelStorei(names_[i], is_alignment ? 1 : 0);
    }
}

PixelStoreGuard::~PixelStoreGuard() {
    for (std::size_t i = 0; i < names_.size(); ++i)
        glPixelStorei(names_[i], saved_[i]);
    if (was_inverting_)
        glPixelStorei(GL_PACK_INVERT_MESA, GL_TRUE);
}

} // namespace parallax::gl
