// A narrowed search: a coarse match over the whole range tells each tile which disparities to try.
#include "stereo/stages.hpp"

namespace parallax::stereo {
namespace {

using gpu::reads;
using gpu::writes;

// A step is to the next run. Jumps are cheaper than in the presets, so that thin things stay in the running.
constexpr SemiGlobalMatching coarse_matching{{0.3F, 2.2F, 15}};

std::size_t shortlist_bytes(const VolumeShape& coarse) {
    return ceil_div(coarse.size, tile_pixels / block_pixels).area() * listed_runs * sizeof(std::uint16_t);
}

} // namespace

VolumeShape shape_for(const VolumeMatcher& matcher, const Area& area, DisparityRange range) {
    const auto* sgm = std::get_if<SemiGlobalMatching>(&matcher.optimiser);
    // An aggregation's window and a diagonal path would mix the disparities of different tiles.
    if (!sgm || sgm->search == SemiGlobalMatching::Search::full || sgm->paths != 4 ||
        !std::holds_alternative<std::monostate>(matcher.aggregation) ||
        range.count <= listed_runs * run_length)
        return {area, range, matcher.stride};
    const int side = tile_pixels / matcher.stride;
    const Size tiles = ceil_div(area.size, side);
    return {{area.origin, {tiles.width * side, tiles.height * side}},
            range,
            matcher.stride,
            VolumeShape::Kind::narrowed};
}

VolumeShape coarse_shape(const VolumeShape& narrowed) {
    return {{narrowed.origin, ceil_div(narrowed.size, block_pixels / narrowed.stride)},
            {narrowed.range.minimum, ceil_div(narrowed.range.count, run_length)},
            narrowed.stride,
            VolumeShape::Kind::coarse};
}

gpu::BufferLease make_shortlists(gpu::Dispatcher& gpu, const Features& features, const VolumeShape& narrowed,
                                 const gl::TextureRef& guide) {
    const auto timed = gpu.scope({"shortlists"});
    const Volume costs = compute_coarse_costs(gpu, features, coarse_shape(narrowed));
    return nominate(gpu, optimise(gpu, coarse_matching, costs, guide));
}

gpu::BufferLease nominate(gpu::Dispatcher& gpu, const Volume& paths) {
    auto shortlists = gpu.buffer(shortlist_bytes(paths));
    gpu.dispatch({
        .label = "nominate",
        .shader = "stereo/nominate.comp",
        .defines = {{"MAX_DEPTH", paths.depth() <= 64 ? 64 : max_count / run_length}},
        .resources = {reads("Paths", paths.bytes), writes("Shortlists", shortlists)},
        .included_uniforms = {paths.uniforms()},
        .extent = ceil_div(paths.size, tile_pixels / block_pixels),
        .tile = {4, 2},
    });
    return shortlists;
}

void add_shortlist_footprint(Footprint& footprint, const VolumeShape& narrowed) {
    const VolumeShape coarse = coarse_shape(narrowed);
    footprint.add_buffers(coarse.cells());
    add_footprint(footprint, coarse_matching, coarse);
    footprint.add_buffers(shortlist_bytes(coarse));
}

} // namespace parallax::stereo
