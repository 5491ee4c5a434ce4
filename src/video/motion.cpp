#include "video/motion.hpp"

#include "core/arithmetic.hpp"

#include <algorithm>
#include <cmath>

namespace parallax::video {
namespace {

using gpu::reads;
using gpu::samples;
using gpu::writes;

constexpr Size backdrop_size{16, 16};
// As stray_search.comp's workgroup.
constexpr int cells_per_tile = 8;

/// Cells grow with the frame, so the search for strays reaches as far across it and costs the same.
int cell_side(Size size) {
    return 2 * std::max(1, static_cast<int>(std::lround(std::sqrt(size.area()) / 720)));
}

} // namespace

gpu::TextureLease find_backdrop(gpu::Dispatcher& gpu, const gl::TextureRef& flow) {
    gpu::TextureLease backdrop = gpu.texture(GL_RG32F, backdrop_size);
    gpu.dispatch({.label = "backdrop",
                  .shader = "video/backdrop.comp",
                  .resources = {samples("flow", flow), writes("backdrop", backdrop)},
                  .extent = backdrop_size});
    return backdrop;
}

gpu::TextureLease find_overlay(gpu::Dispatcher& gpu, const Frames& frames, const gl::TextureRef& flow,
                               const gl::TextureRef& backdrop) {
    const Size size = frames.size();
    const gpu::TextureLease margins = gpu.texture(GL_R32UI, {4, 1}, 1);
    gpu.dispatch({.label = "clear",
                  .shader = "video/clear.comp",
                  .resources = {writes("minima", margins)},
                  .extent = margins.size});
    const gpu::TextureLease edges = gpu.texture(GL_RG8, size);
    gpu.dispatch({.label = "overlay edges",
                  .shader = "video/overlay_edges.comp",
                  .resources = {frames.sample_first(), frames.sample_second(), reads("flow", flow),
                                writes("edges", edges), gpu::updates("margins", margins)},
                  .uniforms = {{"size", size}},
                  .extent = size});
    gpu::TextureLease overlay = gpu.texture(GL_R8, size);
    gpu.dispatch({.label = "overlay",
                  .shader = "video/overlay.comp",
                  .resources = {frames.sample_first(), samples("edges", edges), reads("margins", margins),
                                samples("backdrop", backdrop), writes("overlay", overlay)},
                  .uniforms = {{"size", size}},
                  .extent = size});
    return overlay;
}

void prepare_pixels(gpu::Dispatcher& gpu, const Interval& interval, Motion& motion) {
    const Size size = interval.frames.size();
    motion.pixels = gpu.texture(GL_RGBA16F, size, 2);
    motion.accelerations = gpu.texture(GL_RGBA16F, size, 2);
    for (const int side : {0, 1}) {
        const Step* const neighbour = side == 0 ? interval.before : interval.after;
        const Step& inner = interval.step;
        const Step& outer = neighbour ? *neighbour : inner;
        gpu.dispatch({.label = "prepare",
                      .shader = "video/prepare.comp",
                      .resources = {interval.frames.sample_first(), interval.frames.sample_second(),
                                    reads("inner", side == 0 ? inner.forward : inner.backward),
                                    samples("inner_return", side == 0 ? inner.backward : inner.forward),
                                    reads("outer", side == 0 ? outer.backward : outer.forward),
                                    samples("outer_return", side == 0 ? outer.forward : outer.backward),
                                    reads("outer_verdict", outer.verdict), samples("overlay", motion.overlay),
                                    samples("backdrop", motion.backdrop), writes("motions", motion.pixels),
                                    writes("accelerations", motion.accelerations)},
                      .uniforms = {{"has_outer_step", neighbour != nullptr}, {"size", size}, {"side", side}},
                      .extent = size});
    }
}

gpu::TextureLease find_strays(gpu::Dispatcher& gpu, const Frames& frames, const gl::TextureRef& pixels) {
    const Size size = frames.size();
    const gpu::TextureLease cells = gpu.texture(GL_RGBA16F, ceil_div(size, cell_side(size)), 2);
    gpu.dispatch({.label = "stray cells",
                  .shader = "video/stray_cells.comp",
                  .resources = {frames.sample_first(), frames.sample_second(), samples("motions", pixels),
                                writes("cells", cells)},
                  .uniforms = {{"size", size}, {"cell_side", cell_side(size)}},
                  .extent = {cells.size, 2}});
    gpu::TextureLease strays = gpu.texture(GL_RG32F, ceil_div(cells.size, cells_per_tile), 2);
    gpu.dispatch({.label = "stray search",
                  .shader = "video/stray_search.comp",
                  .resources = {frames.sample_first(), frames.sample_second(), reads("cells", cells),
                                writes("strays", strays)},
                  .uniforms = {{"size", size}, {"cell_side", cell_side(size)}},
                  .extent = {cells.size, 2}});
    return strays;
}

gpu::TextureLease adopt_strays(gpu::Dispatcher& gpu, const Frames& frames, const gl::TextureRef& pixels,
                               const gl::TextureRef& strays) {
    const Size size = frames.size();
    gpu::TextureLease adopted = gpu.texture(GL_RGBA16F, size, 2);
    gpu.dispatch({.label = "stray adoption",
                  .shader = "video/stray_adopt.comp",
                  .resources = {frames.sample_first(), frames.sample_second(), samples("motions", pixels),
                                reads("strays", strays), writes("adopted", adopted)},
                  .uniforms = {{"size", size}, {"tile_side", cells_per_tile * cell_side(size)}},
                  .extent = {size, 2}});
    return adopted;
}

Motion analyse_motion(gpu::Dispatcher& gpu, const Interval& interval) {
    const Frames& frames = interval.frames;
    Motion motion{find_backdrop(gpu, interval.step.forward)};
    motion.overlay = find_overlay(gpu, frames, interval.step.forward, motion.backdrop);
    prepare_pixels(gpu, interval, motion);
    motion.pixels = adopt_strays(gpu, frames, motion.pixels, find_strays(gpu, frames, motion.pixels));
    return motion;
}

} // namespace parallax::video
