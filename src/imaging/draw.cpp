#include <parallax/draw.hpp>

#include "core/colour_ramps.hpp"
#include "core/fail.hpp"
#include "gl/draw_state.hpp"
#include "gpu/host_texture.hpp"
#include "imaging/input.hpp"

#include <algorithm>

namespace parallax {
namespace {

/// Far beyond any texture, and small enough for texel positions to fit an int.
constexpr float max_region = 1e8F;

gl::TextureRef inspect_result(TextureView view, std::string_view role, int channels) {
    const gl::TextureRef texture = gpu::inspect_texture(view, role);
    if (gpu::channel_count(texture) != channels ||
        gl::level_parameter(texture.id, texture.level, GL_TEXTURE_RED_TYPE) != GL_FLOAT)
        refuse(role, " must have ", channels == 2 ? "two floats" : "one float", " a pixel");
    return texture;
}

/// Checks the canvas, and returns the part of the texture that it shows.
Region inspect_canvas(const Canvas& canvas, Size texture) {
    gl::require_usable_context();
    if (canvas.framebuffer != 0 && !glIsFramebuffer(canvas.framebuffer))
        refuse("name ", canvas.framebuffer, " is not a framebuffer in the current context");
    const GLenum status = glCheckNamedFramebufferStatus(canvas.framebuffer, GL_DRAW_FRAMEBUFFER);
    if (status != GL_FRAMEBUFFER_COMPLETE)
        refuse(canvas.framebuffer == 0 ? "this context has no window, so the canvas must name a framebuffer"
                                       : "the canvas's framebuffer is incomplete");
    std::array<GLint, 2> largest{};
    glGetIntegerv(GL_MAX_VIEWPORT_DIMS, largest.data());
    require_range("the canvas's width", canvas.size.width, 1, largest[0]);
    require_range("the canvas's height", canvas.size.height, 1, largest[1]);
    require_range("the canvas's opacity", canvas.opacity, 0.0F, 1.0F);

    const Region region = canvas.region.value_or(
        Region{0, 0, static_cast<float>(texture.width), static_cast<float>(texture.height)});
    require_range("the region's x", region.x, -max_region, max_region);
    require_range("the region's y", region.y, -max_region, max_region);
    require_range("the region's width", region.width, 1e-3F, max_region);
    require_range("the region's height", region.height, 1e-3F, max_region);
    return region;
}

gl::Program build_program(const char* vertex, const char* fragment,
                          std::initializer_list<gpu::Define> defines) {
    const gl::Capabilities no_extensions;
    const gpu::ShaderSource fragment_source = gpu::expand_shader(fragment, defines, no_extensions);
    return {{{GL_VERTEX_SHADER, gpu::expand_shader(vertex, defines, no_extensions).text},
             {GL_FRAGMENT_SHADER, fragment_source.text}},
            concat(vertex, " with ", fragment, " (", fragment_source.legend, ")")};
}

/// The texels along one axis at which arrows start.
struct ArrowGrid {
    /// Of a region that starts at `start` and spreads `length` texels over `pixels`.
    ArrowGrid(float start, float length, int pixels, int texels, float spacing)
        : step(static_cast<int>(std::clamp(std::round(spacing * length / static_cast<float>(pixels)), 1.0F,
                                           static_cast<float>(texels)))),
          first(std::max(static_cast<int>(start), 0) / step * step + step / 2),
          count(std::max(std::min(static_cast<int>(start + length) + step, texels) - first + step - 1, 0) /
                step) {}

    int step, first, count;
};

} // namespace

struct Painter::State {
    enum Shader { picture, flow, scalar, arrows, shader_count };
    class Drawing;

    gl::VertexArray vertices;
    Device device;
    std::array<std::optional<gl::Program>, shader_count> programs;

    GLuint program(Shader shader) {
        std::optional<gl::Program>& built = programs.at(shader);
        if (!built)
            built = shader == arrows
                        ? build_program("imaging/draw_arrows.vert", "imaging/draw_arrows.frag", {})
                        : build_program("imaging/draw.vert", "imaging/draw.frag",
                                        {{"PICTURE", shader == picture}, {"FLOW", shader == flow}});
        return built->id();
    }
};

/// For its lifetime, the context is set up to draw one texture on a canvas.
class Painter::State::Drawing {
public:
    Drawing(State& state, Shader shader, const Canvas& canvas, const gl::TextureRef& texture)
        : region(inspect_canvas(canvas, texture.size)),
          program_(state.program(shader)), viewport_{static_cast<float>(canvas.x),
                                                     static_cast<float>(canvas.y),
                                                     static_cast<float>(canvas.size.width),
                                                     static_cast<float>(canvas.size.height)},
          draw_state_(canvas.framebuffer, viewport_, state.vertices) {
        bindings_.use_program(program_);
        bindings_.bind_texture(0, texture, gpu::Context::of(state.device)->nearest);
        glUniform2f(uniform("viewport_corner"), viewport_[0], viewport_[1]);
        glUniform2f(uniform("viewport_size"), viewport_[2], viewport_[3]);
        glUniform2f(uniform("origin"), region.x, canvas.top_down ? region.y + region.height : region.y);
        glUniform2f(uniform("texels_per_pixel"), region.width / viewport_[2],
                    (canvas.top_down ? -region.height : region.height) / viewport_[3]);
        glUniform1f(uniform("opacity"), canvas.opacity);
    }

    GLint uniform(const char* name) const { return glGetUniformLocation(program_, name); }

    static void fill() { glDrawArrays(GL_TRIANGLES, 0, 3); }

    void fill_with_ramp(std::span<const Rgb> stops, ColourRange range) const {
        glUniform3fv(uniform("stops"), static_cast<GLsizei>(stops.size()), stops.front().data());
        glUniform1i(uniform("stop_count"), static_cast<GLint>(stops.size()));
        glUniform1f(uniform("range_low"), range.low);
        glUniform1f(uniform("range_high"), range.high);
        fill();
    }

    const Region region;

private:
    GLuint program_;
    gl::DrawStateGuard::Viewport viewport_;
    gl::DrawStateGuard draw_state_;
    gl::BindingGuard bindings_;
};

Painter::Painter(Device& device) {
    gpu::require_current(device);
    state_ = std::make_unique<State>(State{{}, device});
}

Painter::Painter(Painter&&) noexcept = default;
Painter& Painter::operator=(Painter&&) noexcept = default;
Painter::~Painter() = default;

Painter::State& Painter::state() const {
    if (!state_)
        refuse("this Painter has been moved from");
    return *state_;
}

void Painter::draw_picture(const Canvas& canvas, TextureView picture) {
    gpu::require_current(state().device);
    const imaging::Input input = imaging::inspect_input(picture, "the picture");
    const State::Drawing drawing(state(), State::picture, canvas, input);
    glUniform1i(drawing.uniform("encoding"), input.encoding);
    State::Drawing::fill();
}

void Painter::draw_flow(const Canvas& canvas, TextureView flow, float full_motion) {
    gpu::require_current(state().device);
    require_full_motion(full_motion);
    State::Drawing(state(), State::flow, canvas, inspect_result(flow, "the flow", 2))
        .fill_with_ramp(middlebury_wheel, {0, full_motion});
}

void Painter::draw_arrows(const Canvas& canvas, TextureView flow, const ArrowStyle& style) {
    gpu::require_current(state().device);
    require_range("the arrows' spacing", style.spacing, 4.0F, 1024.0F);
    require_range("the arrows' scale", style.scale, std::numeric_limits<float>::min(), 1000.0F);
    for (const float level : style.colour)
        require_range("the arrows' colour", level, 0.0F, 1.0F);
    const gl::TextureRef texture = inspect_result(flow, "the flow", 2);

    const State::Drawing drawing(state(), State::arrows, canvas, texture);
    const Region& region = drawing.region;
    const ArrowGrid across(region.x, region.width, canvas.size.width, texture.size.width, style.spacing);
    const ArrowGrid along(region.y, region.height, canvas.size.height, texture.size.height, style.spacing);
    glUniform2i(drawing.uniform("first_texel"), across.first, along.first);
    glUniform2i(drawing.uniform("grid_step"), across.step, along.step);
    glUniform1i(drawing.uniform("columns"), across.count);
    glUniform1f(drawing.uniform("scale"), style.scale);
    glUniform3fv(drawing.uniform("arrow_colour"), 1, style.colour.data());
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, across.count * along.count);
}

void Painter::draw_disparity(const Canvas& canvas, TextureView disparity, ColourRange range, ColourMap map) {
    gpu::require_current(state().device);
    require_rising(range);
    State::Drawing(state(), State::scalar, canvas, inspect_result(disparity, "the disparity", 1))
        .fill_with_ramp(stops_of(map), range);
}

void Painter::draw_confidence(const Canvas& canvas, TextureView confidence) {
    gpu::require_current(state().device);
    State::Drawing(state(), State::scalar, canvas, inspect_result(confidence, "the confidence", 1))
        .fill_with_ramp(grey_ramp, {0, 1});
}

} // namespace parallax
