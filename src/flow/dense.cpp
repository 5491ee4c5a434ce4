#include "flow/dense.hpp"

#include <algorithm>

namespace parallax::flow {
namespace {

/// As visibility.glsl takes it.
glm::vec4 wide_test(const Level& wide, const ConfidenceTuning& tuning) {
    return {1 / wide.scale(), tuning.wide_tap_spacing, tuning.wide_half_variance, tuning.wide_half_isotropy};
}

} // namespace

using gpu::reads, gpu::samples, gpu::writes;

void densify(gpu::Dispatcher& gpu, const Matches& matches, const DensifyTuning& tuning,
             const gl::TextureRef& flow) {
    const Level& level = matches.level;
    gpu.dispatch({
        .label = "densify",
        .shader = "flow/densify.comp",
        .resources = {samples("images", level.images), reads("patches", matches.patches),
                      writes("flow", flow)},
        .uniforms = {{"least_error", tuning.least_error},
                     {"least_trust", tuning.least_trust},
                     {"distance_falloff", tuning.distance_falloff},
                     {"contrast_falloff", tuning.contrast_falloff}},
        .included_uniforms = {level.uniforms(matches.direction)},
        .extent = level.size(),
    });
}

void refine(gpu::Dispatcher& gpu, const Matches& matches, const FlowOptions& options,
            const RefineTuning& tuning, int iterations, const gl::TextureRef& base,
            const gl::TextureRef& flow) {
    const Level& level = matches.level;
    const float excess = options.intensity_weight + options.gradient_weight - options.smoothness_weight;
    gpu.dispatch({
        .label = "prewarp + derivatives + smoothness + equation setup + SOR + add flow",
        .shader = "flow/refine.comp",
        .defines = {{"MASKED", static_cast<bool>(level.masks)}},
        .resources = {samples("images", level.images), samples("patches", matches.patches),
                      samples("masks", level.masks), reads("base_flow", base), writes("flow", flow)},
        .uniforms = {{"iterations", iterations},
                     {"sweeps", tuning.sweeps},
                     {"intensity_weight", options.intensity_weight},
                     {"gradient_weight", options.gradient_weight},
                     {"smoothness_weight", options.smoothness_weight},
                     {"over_relaxation", tuning.over_relaxation},
                     {"contrast_floor", tuning.contrast_floor},
                     {"untrusted_weight", tuning.untrusted_weight},
                     {"half_trust", tuning.half_trust},
                     {"edge_falloff", tuning.edge_falloff},
                     {"smoothness_epsilon", tuning.smoothness_epsilon},
                     {"smoothness_concavity", tuning.smoothness_concavity},
                     {"data_epsilon", tuning.data_epsilon},
                     {"data_concavity", tuning.data_concavity},
                     {"anchor", tuning.anchor + tuning.excess_anchor * std::max(excess, 0.0F)}},
        .included_uniforms = {level.uniforms(matches.direction)},
        .extent = level.size(),
        .tile = {refined_tile_side, refined_tile_side},
    });
}

void upsample(gpu::Dispatcher& gpu, const Level& level, const gl::TextureRef& coarse,
              const gl::TextureRef& flow) {
    gpu.dispatch({
        .label = "upsample",
        .shader = "flow/upsample.comp",
        .resources = {samples("coarse", coarse), writes("flow", flow)},
        .uniforms = {{"scale", level.scale()},
                     {"to_coarse", 1.0F / (level.scale() * Level::to_vec2(coarse.size))}},
        .extent = flow.size,
        .tile = {32, 32},
    });
}

void rate_confidence(gpu::Dispatcher& gpu, const Matches& matches, const Level& wide,
                     const ConfidenceTuning& tuning, const gl::TextureRef& forward_flow,
                     const gl::TextureRef& backward_flow, const gl::TextureRef& confidence) {
    const Level& level = matches.level;
    const float cell_size = level.scale() * static_cast<float>(level.stride);
    gpu.dispatch({
        .label = "confidence",
        .shader = "flow/confidence.comp",
        .resources = {samples("forward", forward_flow), samples("backward", backward_flow),
                      samples("patches", matches.patches), samples("images", level.images),
                      samples("wide_images", wide.images), writes("confidence", confidence)},
        .uniforms = {{"size", confidence.size},
                     {"to_patches", 1.0F / (cell_size * Level::to_vec2(level.grid()))},
                     {"tolerance", tuning.tolerance},
                     {"boundary_weight", tuning.boundary_weight},
                     {"boundary_reach", tuning.boundary_reach},
                     {"half_trust", tuning.half_trust},
                     {"wide_tolerance", tuning.wide_tolerance},
                     {"half_difference", tuning.half_difference},
                     {"local_test", glm::vec4(1 / level.scale(), tuning.tap_spacing, tuning.half_variance,
                                              tuning.half_isotropy)},
                     {"wide_test", wide_test(wide, tuning)}},
        .included_uniforms = {level.uniforms()},
        .extent = confidence.size,
    });
}

void temper_belief(gpu::Dispatcher& gpu, const Level& level, const Level& wide,
                   const ConfidenceTuning& tuning, const gl::TextureRef& flow,
                   const gl::TextureRef& backward_flow, const gl::TextureRef& belief,
                   const gl::TextureRef& confidence) {
    gpu.dispatch({
        .label = "confidence",
        .shader = "flow/temper.comp",
        .resources = {reads("flow", flow), samples("backward", backward_flow), reads("belief", belief),
                      samples("images", level.images), samples("wide_images", wide.images),
                      writes("confidence", confidence)},
        .uniforms = {{"size", confidence.size},
                     {"tolerance", tuning.learned_tolerance},
                     {"local_test", glm::vec4(1 / level.scale(), tuning.learned_tap_spacing,
                                              tuning.learned_half_variance, tuning.learned_half_isotropy)},
                     {"wide_test", wide_test(wide, tuning)}},
        .included_uniforms = {level.uniforms()},
        .extent = confidence.size,
    });
}

} // namespace parallax::flow
