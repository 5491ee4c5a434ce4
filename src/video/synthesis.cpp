#include "video/synthesis.hpp"

#include "core/arithmetic.hpp"
#include "gpu/host_texture.hpp"

namespace parallax::video {
namespace {

using gpu::reads;
using gpu::samples;
using gpu::updates;
using gpu::writes;

// Four to a layer, for those of candidates.glsl.
constexpr int candidate_layers = 4;

} // namespace

gpu::TextureLease trace_paths(gpu::Dispatcher& gpu, const Motion& motion, float time) {
    const Size size = motion.pixels.size;
    const gpu::TextureLease claims = gpu.texture(GL_R32UI, size, 2);
    gpu::TextureLease paths = gpu.texture(GL_RGBA16F, size, 2);
    const gpu::Resource motions = samples("motions", motion.pixels);
    const gpu::Resource accelerations = samples("accelerations", motion.accelerations);
    gpu.dispatch({.label = "clear",
                  .shader = "video/clear.comp",
                  .resources = {writes("minima", claims)},
                  .extent = {size, 2}});
    gpu.dispatch({.label = "project",
                  .shader = "video/project.comp",
                  .resources = {motions, accelerations, samples("backdrop", motion.backdrop),
                                updates("claims", claims)},
                  .uniforms = {{"size", size}, {"time", time}},
                  .extent = {size, 2}});
    gpu.dispatch({.label = "resolve",
                  .shader = "video/resolve.comp",
                  .resources = {motions, accelerations, reads("claims", claims), writes("paths", paths)},
                  .uniforms = {{"size", size}, {"time", time}},
                  .extent = {size, 2}});
    return paths;
}

Blend blend_paths(gpu::Dispatcher& gpu, const Frames& frames, const Motion& motion,
                  const gl::TextureRef& paths, float time) {
    const Size size = frames.size();
    const gpu::TextureLease mismatches = gpu.texture(GL_RGBA16F, ceil_div(size, 2), candidate_layers);
    gpu.dispatch({.label = "compare",
                  .shader = "video/compare.comp",
                  .resources = {frames.sample_first(), frames.sample_second(), reads("paths", paths),
                                writes("mismatches", mismatches)},
                  .uniforms = {{"size", size}, {"time", time}},
                  .extent = mismatches.size});
    const GLenum format = frames.first.format == frames.second.format ? frames.first.format : GL_RGBA32F;
    Blend blend{gpu.texture(format, size), gpu.texture(GL_R16F, size)};
    gpu.dispatch({.label = "blend",
                  .shader = "video/blend.comp",
                  .resources = {frames.sample_first(), frames.sample_second(),
                                samples("backdrop", motion.backdrop), reads("paths", paths),
                                samples("motions", motion.pixels), samples("mismatches", mismatches),
                                writes("blended", blend.colours), writes("doubts", blend.doubts)},
                  .uniforms = {{"size", size}, {"time", time}},
                  .extent = size});
    return blend;
}

void finish_frame(gpu::Dispatcher& gpu, const Interval& interval, const Motion& motion, const Blend& blend,
                  float time, const gl::TextureRef& target, float white) {
    gpu.dispatch({.label = "finish",
                  .shader = "video/finish.comp",
                  .resources = {interval.frames.sample_first(), interval.frames.sample_second(),
                                samples("blended", blend.colours), samples("doubts", blend.doubts),
                                reads("overlay", motion.overlay), reads("verdict", interval.step.verdict),
                                writes("target", target)},
                  .uniforms = {{"size", target.size},
                               {"time", time},
                               {"white", white},
                               {"grey_target", gpu::channel_count(target) == 1}},
                  .extent = target.size});
}

void synthesise(gpu::Dispatcher& gpu, const Interval& interval, const Motion& motion, float time,
                const gl::TextureRef& target, float white) {
    const Blend blend = blend_paths(gpu, interval.frames, motion, trace_paths(gpu, motion, time), time);
    finish_frame(gpu, interval, motion, blend, time, target, white);
}

} // namespace parallax::video
