#include "stereo/refinement.hpp"

#include "core/arithmetic.hpp"

#include <algorithm>
#include <numbers>

namespace parallax::stereo {
namespace {

using gpu::reads;
using gpu::updates;
using gpu::writes;

constexpr float log2e = std::numbers::log2e_v<float>;
constexpr WeightedMedian enlarging_median{.window = 3, .colour_sigma = 12};

/// From the sum of three channels' differences, each from 0 to 1, to a weight's binary logarithm.
float colour_falloff(float sigma_in_levels) {
    return -log2e * 255 / (3 * sigma_in_levels);
}

void run_median(gpu::Dispatcher& gpu, const WeightedMedian& median, int scale, const Maps& maps,
                const gl::TextureRef& source_guide, const gl::TextureRef& target_guide) {
    gpu.dispatch({
        .label = scale == 1 ? "weighted median" : "enlarge",
        .shader = "stereo/weighted_median.comp",
        .defines = {{"RADIUS", median.window / 2}, {"SCALE", scale}},
        .resources = {reads("source", maps.source), reads("source_guide", source_guide),
                      reads("target_guide", target_guide), writes("target", maps.target)},
        .uniforms = {{"colour_falloff", colour_falloff(median.colour_sigma)}},
        .extent = maps.target.size,
    });
}

} // namespace

void check_consistency(gpu::Dispatcher& gpu, const ConsistencyCheck& check, const Maps& maps,
                       const gl::TextureRef& right_view, DisparityRange range, int stride) {
    gpu.dispatch({
        .label = "consistency",
        .shader = "stereo/consistency.comp",
        .defines = {{"FROM_KEYS", right_view.format == GL_R32UI}},
        .resources = {reads("source", maps.source), reads("right_view", right_view),
                      writes("target", maps.target)},
        .uniforms = {{"tolerance", check.tolerance}, {"minimum", range.minimum}, {"stride", stride}},
        .extent = maps.target.size,
    });
}

void remove_speckles(gpu::Dispatcher& gpu, const SpeckleRemoval& removal, const Maps& maps, int stride,
                     const gl::TextureRef& correlations, float least_correlation) {
    const auto timed = gpu.scope({"speckle removal"});
    const Size size = maps.target.size;
    // In a tiny image, a large share of it is no speckle.
    const auto largest_speckle =
        std::min<std::size_t>(ceil_div(removal.area, stride * stride), size.area() / 16);
    const auto labels = gpu.texture(GL_R32UI, size);
    const auto areas = gpu.texture(GL_R32UI, size);
    gpu.dispatch({
        .label = "label",
        .shader = "stereo/islands_in_tiles.comp",
        .defines = {{"CORRELATIONS", static_cast<bool>(correlations)}},
        .resources = {reads("source", maps.source), reads("correlations", correlations),
                      writes("labels", labels), writes("areas", areas)},
        .uniforms = {{"tolerance", removal.tolerance}, {"least_correlation", least_correlation}},
        .extent = size,
    });
    const auto across_tiles = [&](const char* label, int step, gpu::Extent tile) {
        gpu.dispatch({
            .label = label,
            .shader = "stereo/islands_across_tiles.comp",
            .defines = {{"STEP", step}},
            .resources = {reads("source", maps.source), updates("labels", labels), updates("areas", areas),
                          writes("target", maps.target)},
            .uniforms = {{"tolerance", removal.tolerance},
                         {"largest_speckle", static_cast<unsigned>(largest_speckle)}},
            .extent = size,
            .tile = tile,
        });
    };
    across_tiles("join", 0, {32, 16});
    across_tiles("measure", 1, {32, 8});
    across_tiles("remove", 2, {32, 8});
}

void fill_holes(gpu::Dispatcher& gpu, const Maps& maps, DisparityRange range) {
    const auto timed = gpu.scope({"fill"});
    const int height = maps.target.size.height;
    const auto rows = gpu.buffer(height * sizeof(std::uint32_t));
    gpu.dispatch({
        .label = "rows",
        .shader = "stereo/fill_rows.comp",
        .resources = {reads("source", maps.source), writes("target", maps.target), writes("Rows", rows)},
        .extent = {1, height},
    });
    const int nearest_to_zero = std::clamp(0, range.minimum, range.minimum + range.count - 1);
    gpu.dispatch({
        .label = "empty rows",
        .shader = "stereo/fill_empty_rows.comp",
        .resources = {updates("target", maps.target), reads("Rows", rows)},
        .uniforms = {{"fallback", static_cast<float>(nearest_to_zero)}},
        .extent = {1, height},
    });
}

void fit_planes(gpu::Dispatcher& gpu, const PlaneFit& fit, const Maps& maps, const gl::TextureRef& guide,
                const gl::TextureRef& matched, int stride, DisparityRange range) {
    gpu.dispatch({
        .label = "plane fit",
        .shader = "stereo/plane_fit.comp",
        .resources = {reads("source", maps.source), reads("guide", guide), reads("matched", matched),
                      writes("target", maps.target)},
        .uniforms = {{"stride", stride},
                     {"radius", static_cast<float>(fit.radius)},
                     {"tolerance", fit.tolerance},
                     {"colour_falloff", colour_falloff(fit.colour_sigma)},
                     {"min_disparity", static_cast<float>(range.minimum)},
                     {"max_disparity", static_cast<float>(range.minimum + range.count - 1)}},
        .extent = maps.target.size,
        .tile = {4, 2},
        .operations = 30'000,
    });
}

void filter_median(gpu::Dispatcher& gpu, const WeightedMedian& median, const Maps& maps,
                   const gl::TextureRef& guide) {
    run_median(gpu, median, 1, maps, guide, guide);
}

void enlarge(gpu::Dispatcher& gpu, const Maps& maps, const gl::TextureRef& source_guide,
             const gl::TextureRef& target_guide) {
    run_median(gpu, enlarging_median, 2, maps, source_guide, target_guide);
}

void filter_bilateral(gpu::Dispatcher& gpu, const DisparityBilateralFilter& filter, const Maps& maps,
                      const gl::TextureRef& guide, DisparityRange range, int parity) {
    const int radius = filter.window / 2;
    const auto count = static_cast<float>(range.count);
    gpu.dispatch({
        .label = "disparity bilateral filter",
        .shader = "stereo/disparity_bilateral.comp",
        .resources = {reads("source", maps.source), reads("guide", guide), writes("target", maps.target)},
        .uniforms = {{"parity", parity},
                     {"radius", radius},
                     {"edge", std::max(1.0F, filter.edge_share * count)},
                     {"limit", filter.limit_share * count},
                     {"distance_falloff", -log2e / static_cast<float>(radius + 1)},
                     {"colour_falloff", -log2e / (2 * filter.colour_sigma * filter.colour_sigma)}},
        .extent = maps.target.size,
        .operations = filter.window * filter.window * 3 * gpu::operations_per_tap,
    });
}

void write_confidence(gpu::Dispatcher& gpu, const gl::TextureRef& checked, const Evidence& evidence,
                      int stride, const gl::TextureRef& confidence) {
    gpu.dispatch({
        .label = "confidence",
        .shader = "stereo/confidence.comp",
        .defines = {{"CORRELATIONS", static_cast<bool>(evidence.correlations)}},
        .resources = {reads("checked", checked), reads("margins", evidence.margins),
                      reads("correlations", evidence.correlations), reads("guide", evidence.guide),
                      writes("confidence", confidence)},
        .uniforms = {{"stride", stride}},
        .extent = confidence.size,
    });
}

} // namespace parallax::stereo
