#include "embedding/hostile_state.hpp"

#include "gl/capabilities.hpp"

#include <array>

namespace parallax::test {
namespace {

GLuint new_buffer() {
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glNamedBufferData(buffer, 4096, nullptr, GL_DYNAMIC_COPY);
    return buffer;
}

GLuint new_texture(GLenum target) {
    GLuint texture = 0;
    glCreateTextures(target, 1, &texture);
    if (target == GL_TEXTURE_2D_ARRAY || target == GL_TEXTURE_3D)
        glTextureStorage3D(texture, 2, GL_RGBA16F, 4, 4, 4);
    else
        glTextureStorage2D(texture, 2, GL_RGBA16F, 4, 4);
    return texture;
}

void bind_everything() {
    GLuint sampler = 0;
    glCreateSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    for (GLuint unit = 0; unit < 20; ++unit) {
        // Some units have nothing at the target that parallax uses, and must not lose their others.
        if (unit % 3 != 0)
            glBindTextureUnit(unit, new_texture(GL_TEXTURE_2D));
        for (const GLenum target : {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_3D, GL_TEXTURE_CUBE_MAP})
            glBindTextureUnit(unit, new_texture(target));
        glBindSampler(unit, sampler);
    }
    glActiveTexture(GL_TEXTURE5);
    for (GLuint unit = 0; unit < 8; ++unit) {
        glBindImageTexture(unit, new_texture(GL_TEXTURE_2D_ARRAY), 1, unit % 2, unit % 2 ? 0 : 2,
                           GL_READ_WRITE, GL_RG32UI);
        if (unit % 2 == 0)
            glBindBufferRange(GL_SHADER_STORAGE_BUFFER, unit, new_buffer(), 256, 512);
        else
            glBindBufferBase(GL_SHADER_STORAGE_BUFFER, unit, new_buffer());
        glBindBufferBase(GL_UNIFORM_BUFFER, unit, new_buffer());
    }

    GLuint vertices = 0;
    glCreateVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    for (const GLenum target :
         {GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER, GL_QUERY_BUFFER, GL_ARRAY_BUFFER,
          GL_ELEMENT_ARRAY_BUFFER, GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, GL_DISPATCH_INDIRECT_BUFFER,
          GL_DRAW_INDIRECT_BUFFER, GL_SHADER_STORAGE_BUFFER})
        glBindBuffer(target, new_buffer());
    for (const GLenum target : {GL_READ_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER}) {
        GLuint framebuffer = 0;
        glCreateFramebuffers(1, &framebuffer);
        glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, new_texture(GL_TEXTURE_2D), 0);
        glBindFramebuffer(target, framebuffer);
    }
}

void upset_pixel_transfers() {
    for (const GLenum name : {GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT})
        glPixelStorei(name, 8);
    for (const GLenum name :
         {GL_PACK_ROW_LENGTH, GL_UNPACK_ROW_LENGTH, GL_PACK_IMAGE_HEIGHT, GL_UNPACK_IMAGE_HEIGHT})
        glPixelStorei(name, 512);
    for (const GLenum name :
         {GL_PACK_SKIP_PIXELS, GL_UNPACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS, GL_UNPACK_SKIP_ROWS,
          GL_PACK_SKIP_IMAGES, GL_UNPACK_SKIP_IMAGES, GL_PACK_SWAP_BYTES, GL_UNPACK_SWAP_BYTES,
          GL_PACK_LSB_FIRST, GL_UNPACK_LSB_FIRST})
        glPixelStorei(name, 1);
    if (epoxy_has_gl_extension("GL_MESA_pack_invert"))
        glPixelStorei(GL_PACK_INVERT_MESA, GL_TRUE);
    glClampColor(GL_CLAMP_READ_COLOR, GL_TRUE);
}

void upset_drawing() {
    for (const GLenum name :
         {GL_SCISSOR_TEST, GL_BLEND, GL_DEPTH_TEST, GL_STENCIL_TEST, GL_FRAMEBUFFER_SRGB, GL_CULL_FACE,
          GL_RASTERIZER_DISCARD, GL_COLOR_LOGIC_OP, GL_POLYGON_SMOOTH, GL_POLYGON_OFFSET_FILL, GL_DEPTH_CLAMP,
          GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK,
          GL_PRIMITIVE_RESTART, GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE5})
        glEnable(name);
    glViewport(3, 4, 1, 1);
    glViewportIndexedf(1, 5, 6, 7, 8);
    glScissor(0, 0, 1, 1);
    glDisablei(GL_BLEND, 1);
    glBlendFuncSeparate(GL_ZERO, GL_SRC_COLOR, GL_DST_ALPHA, GL_ONE);
    glBlendEquationSeparate(GL_FUNC_REVERSE_SUBTRACT, GL_MIN);
    glDepthFunc(GL_NEVER);
    glStencilFunc(GL_NEVER, 1, 1);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
    glCullFace(GL_FRONT_AND_BACK);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glLogicOp(GL_INVERT);
    glSampleCoverage(0, GL_FALSE);
    glSampleMaski(0, 0);
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
}

void upset_legacy_state() {
    for (const GLenum name : {GL_ALPHA_TEST, GL_POLYGON_STIPPLE, GL_LIGHTING, GL_FOG})
        glEnable(name);
    glAlphaFunc(GL_NEVER, 0);
    const std::array<GLubyte, 128> blank{};
    glPolygonStipple(blank.data());
    glPolygonMode(GL_BACK, GL_POINT);
    for (const GLenum name : {GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE, GL_ALPHA_SCALE, GL_RED_BIAS,
                              GL_GREEN_BIAS, GL_BLUE_BIAS, GL_ALPHA_BIAS})
        glPixelTransferf(name, 0.25F);
    glPixelTransferi(GL_MAP_COLOR, GL_TRUE);
    glClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_TRUE);
}

// Any glUseProgram forgets which subroutines were chosen, so none here is the default.
void start_feedback_with_subroutines() {
    const char* source = R"(#version 450 core
        subroutine float Choice();
        layout(index = 0) subroutine(Choice) float one() { return 1.0; }
        layout(index = 1) subroutine(Choice) float two() { return 2.0; }
        layout(location = 0) subroutine uniform Choice first;
        layout(location = 1) subroutine uniform Choice second;
        layout(xfb_buffer = 0, xfb_offset = 0) out float captured;
        void main() { captured = first() - second(); })";
    const GLuint shader = glCreateShader(GL_VERTEX_SHADER);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    const GLuint program = glCreateProgram();
    glAttachShader(program, shader);
    glLinkProgram(program);
    glUseProgram(program);
    constexpr std::array<GLuint, 2> choices{1, 0};
    glUniformSubroutinesuiv(GL_VERTEX_SHADER, 2, choices.data());

    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, new_buffer());
    glBeginTransformFeedback(GL_POINTS);
    glPauseTransformFeedback();
}

} // namespace

void make_state_hostile() {
    upset_drawing();
    if (gl::is_compatibility_profile())
        upset_legacy_state();
    upset_pixel_transfers();
    bind_everything();
    start_feedback_with_subroutines();

    GLuint query = 0;
    glCreateQueries(GL_TIME_ELAPSED, 1, &query);
    glBeginQuery(GL_TIME_ELAPSED, query);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "the host's frame");
}

} // namespace parallax::test
