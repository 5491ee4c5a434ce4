#include "video/synthesis.hpp"

#include "gpu/host_texture.hpp"

namespace parallax::video {
namespace {

using gpu::reads;
using gpu::samples;
using gpu::updates;
using gpu::writes;

void prepare_side(gpu::Dispatcher& gpu, const Interval& interval, int side, const gl::TextureRef& motions,
                  const gl::TextureRef& accelerations) {
    const Step* const neighbour = side == 0 ? interval.before : interval.after;
    const Step& inner = interval.step;
    const Step& outer = neighbour ? *neighbour : inner;
    gpu.dispatch(
        {.label = "prepare",
         .shader = "video/prepare.comp",
         .resources = {reads("inner", side == 0 ? inner.forward : inner.backward),
                       samples("inner_return", side == 0 ? inner.backward : inner.forward),
                       reads("outer", side == 0 ? outer.backward : outer.forward),
                       samples("outer_return", side == 0 ? outer.forward : outer.backward),
                       reads("outer_verdict", outer.verdict), writes("motions", motions),
                       writes("accelerations", accelerations)},
         .uniforms = {{"has_outer_step", neighbour != nullptr}, {"size", motions.size}, {"side", side}},
         .extent = motions.size});
}

} // namespace

void synthesise(gpu::Dispatcher& gpu, const Interval& interval, float time, const gl::TextureRef& target,
                float white) {
    const Size size = target.size;
    const gpu::TextureLease motions = gpu.texture(GL_RG32F, size, 2);
    const gpu::TextureLease accelerations = gpu.texture(GL_RGBA16F, size, 2);
    const gpu::TextureLease claims = gpu.texture(GL_R32UI, size, 2);
    const gpu::TextureLease paths = gpu.texture(GL_RGBA32UI, size, 2);
    const gpu::Resource first = samples("first", interval.first);
    const gpu::Resource second = samples("second", interval.second);
    const gpu::Resource flows = samples("motions", motions);
    const gpu::Resource bends = samples("accelerations", accelerations);

    for (const int side : {0, 1})
        prepare_side(gpu, interval, side, motions, accelerations);
    gpu.dispatch({.label = "clear",
                  .shader = "video/clear_claims.comp",
                  .resources = {writes("claims", claims)},
                  .extent = {size, 2}});
    gpu.dispatch({.label = "project",
                  .shader = "video/project.comp",
                  .resources = {first, second, flows, bends, updates("claims", claims)},
                  .uniforms = {{"size", size}, {"time", time}},
                  .extent = {size, 2}});
    gpu.dispatch({.label = "resolve",
                  .shader = "video/resolve.comp",
                  .resources = {flows, bends, reads("claims", claims), writes("paths", paths)},
                  .uniforms = {{"size", size}, {"time", time}},
                  .extent = {size, 2}});
    gpu.dispatch({.label = "blend",
                  .shader = "video/blend.comp",
                  .resources = {first, second, reads("paths", paths), reads("verdict", interval.step.verdict),
                                writes("target", target)},
                  .uniforms = {{"size", size},
                               {"time", time},
                               {"white", white},
                               {"grey_target", gpu::channel_count(target) == 1}},
                  .extent = size});
}

} // namespace parallax::video
