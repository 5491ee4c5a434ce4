#include "measure/tracker.hpp"

#include "flow/precise.hpp"
#include "imaging/pyramid.hpp"

namespace parallax::measure {
namespace {

using gpu::reads, gpu::samples, gpu::updates, gpu::writes;

// As in measure/point.glsl.
constexpr std::size_t point_bytes = 56;
constexpr std::size_t patch_bytes = sizeof(float) * 15 * 15;

/// Blurred, so that bilinear taps see the same detail at every fraction of a pixel.
gpu::TextureLease smooth_luma(gpu::Dispatcher& gpu, const imaging::Input& frame) {
    const imaging::Pyramid luma(gpu, frame.size, 0, 0);
    luma.build_layer(gpu, frame, 0);
    return flow::soften(gpu, {luma[0]}, 0.25F);
}

} // namespace

Tracker::Tracker(Device& device, const FlowOptions& options, int count)
    : device_(device), pipeline_(device, options), count_(count), points_(pool_.buffer(count * point_bytes)),
      patches_(pool_.buffer(count * patch_bytes)) {}

gpu::Dispatcher Tracker::start_run() {
    return {*gpu::Context::of(device_), pool_, {"track"}};
}

void Tracker::start(const imaging::Input& frame, const gl::TextureRef& starts, const gl::BufferRef& results) {
    gpu::Dispatcher gpu = start_run();
    const gpu::TextureLease picture = smooth_luma(gpu, frame);
    gpu.dispatch({
        .label = "start points",
        .shader = "measure/start_points.comp",
        .resources = {samples("picture", picture), reads("starts", starts), writes("Points", points_),
                      writes("Patches", patches_), writes("Results", results)},
        .uniforms = {{"size", frame.size}, {"count", count_}},
        .extent = count_,
    });
}

void Tracker::advance(const imaging::Input& last_frame, const imaging::Input& frame,
                      const gl::BufferRef& results) {
    const gpu::TextureLease flow = pool_.texture({GL_RG32F, frame.size});
    const gpu::TextureLease confidence = pool_.texture({GL_R32F, frame.size});
    pipeline_.run({last_frame.id}, {frame.id}, {{flow.id}, {}, {confidence.id}});

    gpu::Dispatcher gpu = start_run();
    const gpu::TextureLease picture = smooth_luma(gpu, frame);
    gpu.dispatch({
        .label = "track",
        .shader = "measure/track.comp",
        .resources = {samples("picture", picture), samples("flow", flow), samples("confidence", confidence),
                      updates("Points", points_), updates("Patches", patches_), writes("Results", results)},
        .uniforms = {{"size", frame.size}, {"count", count_}},
        .extent = count_,
    });
}

} // namespace parallax::measure
