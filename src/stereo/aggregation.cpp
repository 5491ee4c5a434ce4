#include "core/overloaded.hpp"
#include "stereo/guided_filter.hpp"
#include "stereo/stages.hpp"
#include "stereo/windows.hpp"

#include <numbers>

namespace parallax::stereo {
namespace {

using gpu::reads;
using gpu::writes;

Volume box_along(gpu::Dispatcher& gpu, Axis axis, int window, Volume costs, float gain) {
    Volume means(gpu, costs);
    const WideWindow sliding(costs, axis, 16, window);
    gpu.dispatch({
        .label = axis == along_rows ? "rows" : "columns",
        .shader = "stereo/box_wide.comp",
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

Volume narrow_box(gpu::Dispatcher& gpu, int window, const Volume& costs, float gain) {
    Volume means(gpu, costs);
    const NarrowWindow sliding(costs, 16);
    gpu.dispatch({
        .label = "box filter",
        .shader = "stereo/box_narrow.comp",
        .defines = {{"WINDOW", window},
                    {"LANES", sliding.lanes},
                    {"RUN", NarrowWindow::run},
                    {"SEGMENT", NarrowWindow::segment}},
        .resources = {reads("Costs", costs.bytes), writes("Means", means.bytes)},
        .uniforms = {{"gain", gain}},
        .included_uniforms = {costs.uniforms()},
        .extent = sliding.extent,
    });
    return means;
}

Volume box_filter(gpu::Dispatcher& gpu, const BoxAggregation& box, Volume costs, float gain) {
    if (NarrowWindow::holds(box.window))
        return narrow_box(gpu, box.window, costs, gain);
    const auto timed = gpu.scope({"box filter"});
    Volume row_means = box_along(gpu, along_rows, box.window, std::move(costs), 1);
    return box_along(gpu, down_columns, box.window, std::move(row_means), gain);
}

/// For bilateral and adaptive aggregation, which have the same parameters.
template <class Support>
Volume weighted_mean(gpu::Dispatcher& gpu, const Support& support, const Volume& costs, const Guides& guides,
                     float gain) {
    constexpr bool two_sided = std::is_same_v<Support, AdaptiveAggregation>;
    // A run of 8 is faster, but takes 128 disparities at a time, and leaves no registers for two sides'
    // totals.
    const bool short_run =
        two_sided || gpu.capabilities().few_registers || ceil_div(costs.depth(), 64) % 2 == 1;
    const int run = short_run ? 4 : 8;
    const auto gaussian_falloff = [](float sigma) {
        return -0.5F * std::numbers::log2e_v<float> / (sigma * sigma);
    };
    Volume means(gpu, costs);
    gpu.dispatch({
        .label = two_sided ? "adaptive support weights" : "bilateral filter",
        .shader = "stereo/support.comp",
        .defines = {{"TWO_SIDED", two_sided}, {"RUN", run}, {"WINDOW", support.window}},
        .resources = {reads("guide", guides.left), reads("right_guide", guides.right),
                      reads("Costs", costs.bytes), writes("Means", means.bytes)},
        .uniforms = {{"distance_falloff", gaussian_falloff(support.distance_sigma)},
                     {"colour_falloff", gaussian_falloff(support.colour_sigma / 255)},
                     {"gain", gain}},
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
