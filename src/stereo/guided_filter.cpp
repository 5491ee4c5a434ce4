#include "stereo/guided_filter.hpp"

#include "stereo/windows.hpp"

namespace parallax::stereo {
namespace {

using gpu::reads;
using gpu::updates;
using gpu::writes;

// See guide_statistics.comp and guided.glsl.
constexpr std::size_t moment_bytes_per_point = 3 * sizeof(glm::ivec4);
constexpr std::size_t guide_bytes_per_point = 4 * sizeof(glm::vec4);
constexpr std::size_t model_bytes_per_cell = 8;

gpu::BufferLease guide_statistics(gpu::Dispatcher& gpu, const GuidedAggregation& guided, const Area& area,
                                  const gl::TextureRef& guide) {
    const auto moments = gpu.buffer(area.size.area() * moment_bytes_per_point);
    auto points = gpu.buffer(area.size.area() * guide_bytes_per_point);
    for (const Axis axis : {down_columns, along_rows})
        gpu.dispatch({
            .label = "guide statistics",
            .shader = "stereo/guide_statistics.comp",
            .defines = {{"AXIS", axis}},
            .resources = {reads("guide", guide), updates("Moments", moments), writes("Guide", points)},
            .uniforms = {{"origin", area.origin},
                         {"size", area.size},
                         {"radius", guided.window / 2},
                         {"epsilon", guided.colour_sigma * guided.colour_sigma}},
            .extent = area.size,
        });
    return points;
}

void filter_in_narrow_window(gpu::Dispatcher& gpu, int window, const Volume& costs,
                             const gl::BufferRef& points, float gain) {
    const auto models = gpu.buffer(costs.cells() * model_bytes_per_cell);
    const NarrowWindow sliding(costs, 4);
    gpu.dispatch({
        .label = "fit",
        .shader = "stereo/guided_fit.comp",
        .defines = {{"WINDOW", window},
                    {"LANES", sliding.lanes},
                    {"RUN", NarrowWindow::run},
                    {"SEGMENT", NarrowWindow::segment}},
        .resources = {reads("Guide", points), reads("Costs", costs.bytes), writes("Models", models)},
        .included_uniforms = {costs.uniforms()},
        .extent = sliding.extent,
    });
    gpu.dispatch({
        .label = "apply",
        .shader = "stereo/guided_apply.comp",
        .defines = {{"WINDOW", window},
                    {"LANES", sliding.lanes},
                    {"RUN", NarrowWindow::run},
                    {"SEGMENT", NarrowWindow::segment}},
        .resources = {reads("Guide", points), reads("Models", models), writes("Costs", costs.bytes)},
        .uniforms = {{"gain", gain}},
        .included_uniforms = {costs.uniforms()},
        .extent = sliding.extent,
    });
}

void filter_in_wide_window(gpu::Dispatcher& gpu, int window, const Volume& costs, const gl::BufferRef& points,
                           float gain) {
    const auto slide = [&](const char* label, int step, Axis axis, const gl::BufferRef& source,
                           const gl::BufferRef& target) {
        const WideWindow sliding(costs, axis, step == 3 ? 4 : 2, window);
        gpu.dispatch({
            .label = label,
            .shader = "stereo/guided_wide.comp",
            .defines = {{"STEP", step}, {"AXIS", axis}},
            .resources = {reads("Guide", points), reads("Source", source), writes("Target", target)},
            .uniforms = {{"radius", window / 2}, {"segment", sliding.segment}, {"gain", gain}},
            .included_uniforms = {costs.uniforms()},
            .extent = sliding.extent,
        });
    };
    const auto column_means = gpu.buffer(costs.cells() * model_bytes_per_cell);
    const auto models = gpu.buffer(column_means.bytes);
    slide("moments", 0, down_columns, costs.bytes, column_means);
    slide("fit", 1, along_rows, column_means, models);
    const gl::BufferRef& row_means = column_means;
    slide("average", 2, along_rows, models, row_means);
    slide("apply", 3, down_columns, row_means, costs.bytes);
}

} // namespace

Volume guided_filter(gpu::Dispatcher& gpu, const GuidedAggregation& guided, Volume costs,
                     const gl::TextureRef& guide, float gain) {
    const auto timed = gpu.scope({"guided filter"});
    const auto points = guide_statistics(gpu, guided, costs, guide);
    const auto filter = NarrowWindow::holds(guided.window) ? filter_in_narrow_window : filter_in_wide_window;
    filter(gpu, guided.window, costs, points, gain);
    return costs;
}

void add_guided_footprint(Footprint& footprint, const GuidedAggregation& guided, const VolumeShape& shape) {
    footprint.add_buffers(shape.size.area() * moment_bytes_per_point);
    footprint.add_buffers(shape.size.area() * guide_bytes_per_point);
    footprint.add_buffers(shape.cells() * model_bytes_per_cell, NarrowWindow::holds(guided.window) ? 1 : 2);
}

} // namespace parallax::stereo
