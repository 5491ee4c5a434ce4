#include "flow/patches.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace parallax::flow {
namespace {

using glm::vec2, glm::vec4;
using gpu::reads, gpu::samples, gpu::writes;

const gpu::Extent patches_per_workgroup{4, 2};

/// The invocations that share one patch's `items`. A small grid cannot fill the GPU and is bound by latency,
/// so it gets the widest teams; otherwise narrow teams waste the least on their sums.
int team_size(const gpu::Dispatcher& gpu, const Level& level, int items, int per, const Tuning& t) {
    const int subgroup = gpu.capabilities().subgroup_size;
    if (subgroup > 0 && level.grid().area() <= t.small && items >= subgroup)
        return subgroup;
    return std::min(32, static_cast<int>(std::bit_ceil(static_cast<unsigned>(ceil_div(items, per)))));
}

gpu::TextureLease new_field(gpu::Dispatcher& gpu, const Level& level) {
    return gpu.texture(GL_RGBA32F, level.grid(), 2);
}

/// The uniforms of patch_match.glsl.
std::array<gpu::Uniform, 11> match_uniforms(const Level& level, const MatchTuning& tuning, int iterations) {
    const float noise_scale = std::pow(tuning.noise_per_level, static_cast<float>(level.number - 1));
    return {{{"support_falloff", vec2(tuning.contrast_falloff, tuning.distance_falloff)},
             {"noise", noise_scale * vec2(tuning.noise_variance, tuning.texture_variance)},
             {"prior_penalty", vec2(tuning.prior_penalty, tuning.prior_limit)},
             {"stretch", vec2(tuning.stretch_gain, tuning.stretch_limit)},
             {"descent", vec2(tuning.descent_gain, tuning.descent_damping)},
             {"outside_cost", tuning.outside_cost},
             {"reach", tuning.reach},
             {"distinct_distance", tuning.distinct_distance},
             {"trust_falloff", tuning.trust_falloff},
             {"max_motion", level.max_motion},
             {"iterations", iterations}}};
}

} // namespace

gpu::TextureLease search_motion(gpu::Dispatcher& gpu, const Level& level, const Tuning& tuning,
                                int iterations, const gl::TextureRef& guess) {
    gpu::TextureLease matched = new_field(gpu, level);
    gpu.dispatch({
        .label = "Sobel + motion search",
        .shader = "flow/motion_search.comp",
        .defines = {{"PATCH", level.patch_size},
                    {"TEAM", team_size(gpu, level, level.patch_size * level.patch_size,
                                       level.patch_size > 4 ? tuning.px : tuning.fine_px, tuning)},
                    {"HAS_GUESS", static_cast<bool>(guess)}},
        .resources = {samples("images", level.images), samples("coarser_patches", level.coarser),
                      reads("guess", guess), writes("matched", matched)},
        .uniforms = {{"guess_scale", 1 / level.scale()}},
        .included_uniforms = {level.uniforms(), match_uniforms(level, tuning.match, iterations)},
        .extent = {level.grid(), level.directions},
        .tile = patches_per_workgroup,
    });
    return matched;
}

gpu::TextureLease propagate(gpu::Dispatcher& gpu, const Level& level, const Tuning& tuning,
                            const PropagationRound& round, const gl::TextureRef& patches) {
    gpu::TextureLease matched = new_field(gpu, level);
    gpu.dispatch({
        .label = "Sobel + propagation",
        .shader = "flow/propagate.comp",
        .defines = {{"PATCH", level.patch_size},
                    {"TEAM", team_size(gpu, level, level.patch_size * level.patch_size,
                                       level.patch_size > 4 ? tuning.px : tuning.fine_px, tuning)}},
        .resources = {samples("images", level.images), samples("coarser_patches", level.coarser),
                      reads("patches", patches), writes("matched", matched)},
        .uniforms = {{"jump", round.jump},
                     {"random_trials", round.random_trials},
                     {"seed", round.seed},
                     {"experiment", vec4(tuning.match.random_radius, tuning.match.trust_nb, round.rev, 0)},
                     {"disagreement_penalty",
                      vec2(tuning.match.disagreement_penalty, tuning.match.disagreement_limit)}},
        .included_uniforms = {level.uniforms(), match_uniforms(level, tuning.match, round.iterations)},
        .extent = {level.grid(), level.directions},
        .tile = patches_per_workgroup,
    });
    return matched;
}

gpu::TextureLease repair(gpu::Dispatcher& gpu, const Level& level, const Tuning& all,
                         const gl::TextureRef& patches) {
    const RepairTuning& tuning = all.repair;
    const float tolerance =
        tuning.tolerance * std::pow(tuning.tolerance_per_level, static_cast<float>(level.number - 1));
    gpu::TextureLease repaired = new_field(gpu, level);
    gpu.dispatch({
        .label = "forward-backward check + affine fill",
        .shader = "flow/repair.comp",
        .defines = {{"SAMPLES", (int)all.samples},
                    {"TEAM", team_size(gpu, level, all.samples, all.rpx, all)}},
        .resources = {samples("patches", patches), samples("coarser_patches", level.coarser),
                      writes("repaired", repaired)},
        .uniforms =
            {{"tolerance", vec2(tolerance, tuning.relative_tolerance)},
             {"trusted", vec2(std::min(tuning.replace_below, 0.98F * tuning.keep_above), tuning.keep_above) *
                             (level.number == 0 ? all.last_keep : 1)},
             {"spiral", vec2(tuning.radius, tuning.radius_power)},
             {"falloff", vec4(tuning.distance_falloff, tuning.contrast_falloff, tuning.speed_falloff, 0)},
             {"outlier_falloff", vec2(tuning.first_outlier_falloff * 1.0001F, tuning.outlier_falloff)},
             {"ridge", vec2(tuning.prior_weight, tuning.slope_ridge)},
             {"fits", (int)all.fits},
             {"experiment", vec4(tuning.between, tuning.first_power, 0, 0)},
             {"max_motion", level.max_motion}},
        .included_uniforms = {level.uniforms()},
        .extent = {level.grid(), 2},
        .tile = patches_per_workgroup,
    });
    return repaired;
}

} // namespace parallax::flow
