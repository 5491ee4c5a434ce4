#include "stereo/correlation.hpp"

namespace parallax::stereo {

using gpu::reads;
using gpu::samples;
using gpu::writes;

void correlate(gpu::Dispatcher& gpu, const StereoOptions& options, const Maps& maps, const Pair& pair,
               int stride, const gl::TextureRef& correlations) {
    const DisparityRange range = options.range;
    gpu.dispatch({
        .label = "correlate",
        .shader = "stereo/correlate.comp",
        .defines = {{"STRIDE", stride}},
        .resources = {reads("source", maps.source), samples("left", pair.left), samples("right", pair.right),
                      writes("target", maps.target), writes("correlations", correlations)},
        .uniforms = {{"left_encoding", pair.left.encoding},
                     {"right_encoding", pair.right.encoding},
                     {"subpixel", options.selection.subpixel},
                     {"min_disparity", static_cast<float>(range.minimum)},
                     {"max_disparity", static_cast<float>(range.minimum + range.count - 1)}},
        .extent = maps.target.size,
    });
}

void smooth_weak_matches(gpu::Dispatcher& gpu, const Maps& maps, const gl::TextureRef& correlations,
                         const gl::TextureRef& guide, int stride) {
    gpu.dispatch({
        .label = "smooth weak matches",
        .shader = "stereo/smooth_weak.comp",
        .resources = {reads("source", maps.source), reads("correlations", correlations),
                      reads("guide", guide), writes("target", maps.target)},
        .uniforms = {{"stride", stride}},
        .extent = maps.target.size,
    });
}

} // namespace parallax::stereo
