#include "core/overloaded.hpp"
#include "stereo/guided_filter.hpp"
#include "stereo/sliding.hpp"
#include "stereo/stages.hpp"

#include <numbers>

namespace parallax::stereo {
namespace {

using gpu::reads;
using gpu::writes;

Volume box_along(gpu::Dispatcher& gpu, Axis axis, int window, Volume costs, float gain) {
    Volume means(gpu, costs);
    const Sliding sliding(costs, axis, 16, window);
    gpu.dispatch({
        .label = axis == along_rows ? "rows" : "columns",
        .shader = "stereo/box.comp",
        .defines = {{"AXIS", axis}},
        .resources = {reads("Costs", costs.bytes), writes("Means", means.bytes)},
        .uniforms = {{"radius", window / 2},
                     {"segment", sliding.segment},
                     {"gain", gain / static_cast<float>(window)}},
        .included_uniforms = {costs.uniforms()},
        .extent = sliding.extent,
    });
    return means;
}

Volume box_filter(gpu::Dispatcher& gpu, const BoxAggregation& box, Volume costs, float gain) {
    const auto timed = gpu.scope({"box filter"});
    Volume row_means = box_along(gpu, along_rows, box.window, std::move(costs), 1);
    return box_along(gpu, down_columns, box.window, std::move(row_means), gain);
}

/// For bilateral and adaptive aggregation, which have the same parameters.
template <class Support>
Volume weighted_mean(gpu::Dispatcher& gpu, const Support& support, const Volume& costs, const Guides& guides,
                     float gain) {
    constexpr bool two_sided = std::is_same_v<Support, AdaptiveAggregation>;
    // With two sides, every cell's total weight needs a register too.
    const int run = two_sided ? 4 : 8;
    const glm::vec2 sigmas{support.distance_sigma, support.colour_sigma / 255};
    Volume means(gpu, costs);
    gpu.dispatch({
        .label = two_sided ? "adaptive support weights" : "bilateral filter",
        .shader = "stereo/support.comp",
        .defines = {{"TWO_SIDED", two_sided}, {"RUN", run}, {"WINDOW", support.window}},
        .resources = {reads("guide", guides.left), reads("right_guide", guides.right),
                      reads("Costs", costs.bytes), writes("Means", means.bytes)},
        .uniforms = {{"falloff", -0.5F * std::numbers::log2e_v<float> / (sigmas * sigmas)}, {"gain", gain}},
        .included_uniforms = {costs.uniforms()},
        .extent = {costs.size, costs.depth()},
        .tile = {64, 1, 16 * run},
        .operations = support.window * support.window * (two_sided ? 4 : 2),
    });
    return means;
}

} // namespace

Volume aggregate(gpu::Dispatcher& gpu, const Aggregation& aggregation, Volume costs, const Guides& guides,
                 float gain) {
    return std::visit(
        Overloaded{
            [&](std::monostate) { return std::move(costs); },
            [&](const BoxAggregation& box) { return box_filter(gpu, box, std::move(costs), gain); },
            [&](const GuidedAggregation& guided) {
                return guided_filter(gpu, guided, std::move(costs), guides.left, gain);
            },
            [&](const auto& support) { return weighted_mean(gpu, support, costs, guides, gain); },
        },
        aggregation);
}

void add_footprint(Footprint& footprint, const Aggregation& aggregation, const VolumeShape& shape) {
    if (const auto* guided = std::get_if<GuidedAggregation>(&aggregation))
        add_guided_footprint(footprint, *guided, shape);
    else if (!std::holds_alternative<std::monostate>(aggregation))
        footprint.add_buffers(shape.cells());
}

int reach_of(const Aggregation& aggregation) {
    return std::visit(Overloaded{[](std::monostate) { return 0; },
                                 [](const GuidedAggregation& guided) { return guided.window - 1; },
                                 [](const auto& other) { return other.window / 2; }},
                      aggregation);
}

} // namespace parallax::stereo
