#include "gl/draw_state.hpp"

#include "gl/capabilities.hpp"

namespace parallax::gl {
namespace {

std::vector<GLenum> enabled_obstacles() {
    std::vector<GLenum> switches{GL_RASTERIZER_DISCARD,  GL_CULL_FACE,       GL_POLYGON_SMOOTH,
                                 GL_DEPTH_TEST,          GL_STENCIL_TEST,    GL_SAMPLE_ALPHA_TO_COVERAGE,
                                 GL_SAMPLE_ALPHA_TO_ONE, GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK,
                                 GL_COLOR_LOGIC_OP,      GL_DITHER,          GL_FRAMEBUFFER_SRGB};
    // NVIDIA restarts primitives in glDrawArrays too.
    switches.insert(switches.end(), {GL_PRIMITIVE_RESTART, GL_PRIMITIVE_RESTART_FIXED_INDEX});
    for (int plane = get_integer(GL_MAX_CLIP_DISTANCES); plane-- > 0;)
        switches.push_back(GL_CLIP_DISTANCE0 + plane);
    if (is_compatibility_profile())
        switches.insert(switches.end(), {GL_ALPHA_TEST, GL_POLYGON_STIPPLE});
    std::erase_if(switches, [](GLenum name) { return !glIsEnabled(name); });
    return switches;
}

void switch_first(GLenum name, bool on) {
    if (on)
        glEnablei(name, 0);
    else
        glDisablei(name, 0);
}

} // namespace

DrawStateGuard::Settings DrawStateGuard::Settings::current() {
    Settings settings{
        .framebuffer = get_integer(GL_DRAW_FRAMEBUFFER_BINDING),
        .vertex_array = get_integer(GL_VERTEX_ARRAY_BINDING),
        .scissor = glIsEnabledi(GL_SCISSOR_TEST, 0) != 0,
        .blend = glIsEnabledi(GL_BLEND, 0) != 0,
        .blend_factors = {get_integer(GL_BLEND_SRC_RGB, 0), get_integer(GL_BLEND_DST_RGB, 0),
                          get_integer(GL_BLEND_SRC_ALPHA, 0), get_integer(GL_BLEND_DST_ALPHA, 0)},
        .blend_equations = {get_integer(GL_BLEND_EQUATION_RGB, 0), get_integer(GL_BLEND_EQUATION_ALPHA, 0)},
        .clip_origin = get_integer(GL_CLIP_ORIGIN),
        .clip_depth = get_integer(GL_CLIP_DEPTH_MODE)};
    glGetFloati_v(GL_VIEWPORT, 0, settings.viewport.data());
    glGetIntegerv(GL_POLYGON_MODE, settings.polygon_modes.data());
    // A core profile has one mode, which some drivers report once and others twice.
    if (!is_compatibility_profile())
        settings.polygon_modes[1] = settings.polygon_modes[0];
    return settings;
}

void DrawStateGuard::Settings::apply() const {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glBindVertexArray(vertex_array);
    glViewportIndexedfv(0, viewport.data());
    switch_first(GL_SCISSOR_TEST, scissor);
    switch_first(GL_BLEND, blend);
    glBlendFuncSeparatei(0, blend_factors[0], blend_factors[1], blend_factors[2], blend_factors[3]);
    // The equations of GL_KHR_blend_equation_advanced are refused by the separate call.
    if (blend_equations[0] == blend_equations[1])
        glBlendEquationi(0, blend_equations[0]);
    else
        glBlendEquationSeparatei(0, blend_equations[0], blend_equations[1]);
    glPolygonMode(GL_FRONT_AND_BACK, polygon_modes[0]);
    if (polygon_modes[1] != polygon_modes[0])
        glPolygonMode(GL_BACK, polygon_modes[1]);
    glClipControl(clip_origin, clip_depth);
}

DrawStateGuard::DrawStateGuard(GLuint framebuffer, const Viewport& viewport, const VertexArray& vertices)
    : saved_(Settings::current()), switched_off_(enabled_obstacles()),
      colour_masks_(get_integer(GL_MAX_DRAW_BUFFERS)) {
    Settings{static_cast<GLint>(framebuffer), static_cast<GLint>(vertices.id()), viewport}.apply();
    for (const GLenum name : switched_off_)
        glDisable(name);
    // A draw buffer that the shader does not write would otherwise get undefined values.
    for (GLuint buffer = 0; buffer < colour_masks_.size(); ++buffer) {
        glGetBooleani_v(GL_COLOR_WRITEMASK, buffer, colour_masks_[buffer].data());
        const bool first = buffer == 0;
        glColorMaski(buffer, first, first, first, first);
    }
}

DrawStateGuard::~DrawStateGuard() {
    for (GLuint buffer = 0; buffer < colour_masks_.size(); ++buffer) {
        const auto [red, green, blue, alpha] = colour_masks_[buffer];
        glColorMaski(buffer, red, green, blue, alpha);
    }
    for (const GLenum name : switched_off_)
        glEnable(name);
    saved_.apply();
}

} // namespace parallax::gl
