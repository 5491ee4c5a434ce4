#include "core/overloaded.hpp"
#include "stereo/stages.hpp"

#include <numbers>

namespace parallax::stereo {
namespace {

using gpu::reads;
using gpu::updates;
using gpu::writes;

enum Axis : int { along_rows = 0, down_columns = 1 };

constexpr std::size_t guided_bytes_per_cell = 8;
constexpr std::size_t statistics_bytes_per_point = 3 * sizeof(glm::vec4);

/// How sliding.glsl shares out the lines of a volume.
struct Sliding {
    /// Short segments make enough invocations, and the window at their start comes mostly from the cache.
    Sliding(const VolumeShape& shape, Axis axis, int element_cells, int window)
        : segment(std::max(16, 3 * window)),
          extent((axis == along_rows ? shape.size.height : shape.size.width) *
                     (shape.depth() / element_cells),
                 ceil_div(axis == along_rows ? shape.size.width : shape.size.height, segment)) {}

    int segment;
    gpu::Extent extent;
};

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

gpu::BufferLease guide_statistics(gpu::Dispatcher& gpu, const GuidedAggregation& guided, const Region& region,
                                  const gl::TextureRef& guide) {
    const auto moments = gpu.buffer(region.size.area() * statistics_bytes_per_point);
    auto statistics = gpu.buffer(moments.bytes);
    for (const Axis axis : {down_columns, along_rows})
        gpu.dispatch({
            .label = "guide statistics",
            .shader = "stereo/guide_statistics.comp",
            .defines = {{"AXIS", axis}},
            .resources = {reads("guide", guide), updates("Moments", moments),
                          writes("Statistics", statistics)},
            .uniforms = {{"origin", region.origin},
                         {"size", region.size},
                         {"radius", guided.window / 2},
                         {"epsilon", guided.colour_sigma * guided.colour_sigma}},
            .extent = region.size,
        });
    return statistics;
}

Volume guided_filter(gpu::Dispatcher& gpu, const GuidedAggregation& guided, Volume costs,
                     const gl::TextureRef& guide, float gain) {
    const auto timed = gpu.scope({"guided filter"});
    const auto statistics = guide_statistics(gpu, guided, costs, guide);
    const auto slide = [&](const char* label, int step, Axis axis, const gl::BufferRef& source,
                           const gl::BufferRef& target) {
        const Sliding sliding(costs, axis, step == 3 ? 4 : 2, guided.window);
        gpu.dispatch({
            .label = label,
            .shader = "stereo/guided.comp",
            .defines = {{"STEP", step}, {"AXIS", axis}},
            .resources = {reads("guide", guide), reads("Statistics", statistics), reads("Source", source),
                          writes("Target", target)},
            .uniforms = {{"radius", guided.window / 2}, {"segment", sliding.segment}, {"gain", gain}},
            .included_uniforms = {costs.uniforms()},
            .extent = sliding.extent,
        });
    };
    const auto column_means = gpu.buffer(costs.cells() * guided_bytes_per_cell);
    const auto models = gpu.buffer(column_means.bytes);
    slide("moments", 0, down_columns, costs.bytes, column_means);
    slide("fit", 1, along_rows, column_means, models);
    const gl::BufferRef& row_means = column_means;
    slide("average", 2, along_rows, models, row_means);
    slide("apply", 3, down_columns, row_means, costs.bytes);
    return costs;
}

/// For bilateral and adaptive aggregation, which have the same parameters.
template <class Support>
Volume weighted_mean(gpu::Dispatcher& gpu, const Support& support, const Volume& costs, const Guides& guides,
                     float gain) {
    constexpr bool two_sided = std::is_same_v<Support, AdaptiveAggregation>;
    // The right image's weights fill the shared memory that a second row would need.
    constexpr int rows = two_sided ? 1 : 2;
    const glm::vec2 sigmas{support.distance_sigma, support.colour_sigma / 255};
    Volume means(gpu, costs);
    gpu.dispatch({
        .label = two_sided ? "adaptive support weights" : "bilateral filter",
        .shader = "stereo/support.comp",
        .defines = {{"TWO_SIDED", two_sided}, {"ROWS", rows}, {"WINDOW", support.window}},
        .resources = {reads("guide", guides.left), reads("right_guide", guides.right),
                      reads("Costs", costs.bytes), writes("Means", means.bytes)},
        .uniforms = {{"rounds", (support.window + rows - 1) * ceil_div(support.window, 16)},
                     {"falloff", -0.5F * std::numbers::log2e_v<float> / (sigmas * sigmas)},
                     {"gain", gain}},
        .included_uniforms = {costs.uniforms()},
        .extent = {costs.size, costs.depth()},
        .tile = {64, rows, 64},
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
    if (std::holds_alternative<GuidedAggregation>(aggregation)) {
        footprint.add_buffers(shape.size.area() * statistics_bytes_per_point, 2);
        footprint.add_buffers(shape.cells() * guided_bytes_per_cell, 2);
    } else if (!std::holds_alternative<std::monostate>(aggregation)) {
        footprint.add_buffers(shape.cells());
    }
}

int reach_of(const Aggregation& aggregation) {
    return std::visit(Overloaded{[](std::monostate) { return 0; },
                                 [](const GuidedAggregation& guided) { return guided.window - 1; },
                                 [](const auto& other) { return other.window / 2; }},
                      aggregation);
}

} // namespace parallax::stereo
