#include "stereo/stages.hpp"

#include <cmath>

namespace parallax::stereo {
namespace {

using gpu::reads;
using gpu::writes;

// The longest stretch of a path in a narrowed search, and its run-up.
constexpr int stretch_pixels = 256;
constexpr int run_up_pixels = 64;

int in_cells(float penalty) {
    return static_cast<int>(std::lround(penalty * optimiser_unit));
}

/// See stretch.glsl.
struct Stretches {
    explicit Stretches(const VolumeShape& shape) {
        if (shape.kind == VolumeShape::Kind::full)
            return;
        const Size pieces = ceil_div(shape.size, stretch_pixels / shape.point_pixels());
        const auto whole_batches = [](int points) { return ceil_div(points, tile_pixels) * tile_pixels; };
        lengths = {whole_batches(ceil_div(shape.size.width, pieces.width)),
                   whole_batches(ceil_div(shape.size.height, pieces.height))};
        run_up = run_up_pixels / shape.point_pixels();
        count = std::max(pieces.width, pieces.height);
    }

    /// Longer than any line, unless they are cut.
    glm::ivec2 lengths{1 << 24};
    int run_up = 0;
    int count = 1;
};

gpu::BufferLease find_jump_penalties(gpu::Dispatcher& gpu, const SemiGlobalMatching& options,
                                     const VolumeShape& shape, const gl::TextureRef& guide) {
    const Smoothness& smoothness = options.smoothness;
    auto jumps = gpu.buffer(shape.size.area() * options.paths);
    gpu.dispatch({
        .label = "penalties",
        .shader = "stereo/jump_penalties.comp",
        .defines = {{"PATHS", options.paths}},
        .resources = {reads("guide", guide), writes("Jumps", jumps)},
        .uniforms = {{"origin", shape.origin},
                     {"size", shape.size},
                     {"spacing", shape.point_pixels() / shape.stride},
                     {"step_penalty", in_cells(smoothness.step_penalty)},
                     {"jump_penalty", in_cells(smoothness.jump_penalty)},
                     {"edge_contrast", static_cast<int>(std::lround(16 * smoothness.edge_contrast))}},
        .extent = shape.size,
    });
    return jumps;
}

Lanes lanes_of(const gl::Capabilities& capabilities, const VolumeShape& shape) {
    if (shape.is_narrowed())
        return {listed_runs, 1};
    // Its lines are short and many, so fewer shuffles gain more than wide teams would.
    if (shape.kind == VolumeShape::Kind::coarse && capabilities.subgroup_size > 0)
        return Lanes::covering(shape.depth(), 8);
    return lanes_for(capabilities, shape.depth());
}

} // namespace

Volume optimise(gpu::Dispatcher& gpu, const SemiGlobalMatching& options, const Volume& costs,
                const gl::TextureRef& guide) {
    const auto timed = gpu.scope({"semi-global matching"});
    const auto jumps = find_jump_penalties(gpu, options, costs, guide);
    Volume paths(gpu, costs, options.paths);
    paths.shortlists = costs.shortlists;
    const bool narrowed = costs.is_narrowed();
    const Lanes lanes = lanes_of(gpu.capabilities(), costs);
    const Stretches stretches(costs);
    // Paths that run together hide each other's latency. But over gigabytes they get in each other's way: on
    // an H200, four paths over 2 GiB take 5.5 ms at once and 2.2 ms in pairs.
    const int together = paths.bytes.bytes > std::size_t{1} << 30 ? 2 : options.paths;
    for (int first = 0; first < options.paths; first += together)
        gpu.dispatch({
            .label = "paths",
            .shader = narrowed ? gpu::Name("stereo/narrowed_paths.comp") : "stereo/semi_global.comp",
            .defines = {{"LANES", lanes.count},
                        {"WORDS", lanes.words},
                        {"STRIDE", narrowed ? costs.stride : 0}},
            .resources = {reads("Costs", costs.bytes), reads("Jumps", jumps),
                          reads("Shortlists", costs.shortlists), writes("Paths", paths.bytes)},
            .uniforms = {{"first_path", first},
                         {"step_penalty", in_cells(options.smoothness.step_penalty)},
                         {"stretch_lengths", stretches.lengths},
                         {"run_up", stretches.run_up}},
            .included_uniforms = {costs.uniforms()},
            .extent = {std::max(costs.size.width + 1, costs.size.height) * lanes.count, together,
                       stretches.count},
        });
    return paths;
}

void add_footprint(Footprint& footprint, const SemiGlobalMatching& options, const VolumeShape& shape) {
    footprint.add_buffers(shape.size.area() * options.paths);
    footprint.add_buffers(shape.cells() * options.paths);
}

} // namespace parallax::stereo
