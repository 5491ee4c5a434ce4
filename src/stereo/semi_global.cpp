#include "stereo/stages.hpp"

#include <cmath>

namespace parallax::stereo {
namespace {

using gpu::reads;
using gpu::writes;

int in_cells(float penalty) {
    return static_cast<int>(std::lround(penalty * optimiser_unit));
}

} // namespace

Volume optimise(gpu::Dispatcher& gpu, const SemiGlobalMatching& options, const Volume& costs,
                const gl::TextureRef& guide) {
    const auto timed = gpu.scope({"semi-global matching"});
    const Smoothness& smoothness = options.smoothness;
    const auto jumps = gpu.buffer(costs.size.area() * options.paths);
    gpu.dispatch({
        .label = "penalties",
        .shader = "stereo/jump_penalties.comp",
        .defines = {{"PATHS", options.paths}},
        .resources = {reads("guide", guide), writes("Jumps", jumps)},
        .uniforms = {{"origin", costs.origin},
                     {"size", costs.size},
                     {"step_penalty", in_cells(smoothness.step_penalty)},
                     {"jump_penalty", in_cells(smoothness.jump_penalty)},
                     {"edge_contrast", static_cast<int>(std::lround(16 * smoothness.edge_contrast))}},
        .extent = costs.size,
    });

    Volume paths(gpu, costs, options.paths);
    const Lanes lanes = lanes_for(gpu.capabilities(), costs.depth());
    // Paths that run together hide each other's latency. But over gigabytes they get in each other's way: on
    // an H200, four paths over 2 GiB take 5.5 ms at once and 2.2 ms in pairs.
    const int together = paths.bytes.bytes > std::size_t{1} << 30 ? 2 : options.paths;
    for (int first = 0; first < options.paths; first += together)
        gpu.dispatch({
            .label = "paths",
            .shader = "stereo/semi_global.comp",
            .defines = {{"LANES", lanes.count}, {"WORDS", lanes.words}},
            .resources = {reads("Costs", costs.bytes), reads("Jumps", jumps), writes("Paths", paths.bytes)},
            .uniforms = {{"first_path", first}, {"step_penalty", in_cells(smoothness.step_penalty)}},
            .included_uniforms = {costs.uniforms()},
            .extent = {std::max(costs.size.width + 1, costs.size.height) * lanes.count, together},
        });
    return paths;
}

void add_footprint(Footprint& footprint, const SemiGlobalMatching& options, const VolumeShape& shape) {
    footprint.add_buffers(shape.size.area() * options.paths);
    footprint.add_buffers(shape.cells() * options.paths);
}

} // namespace parallax::stereo
