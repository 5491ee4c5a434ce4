#include "flow/patches.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace parallax::flow {
namespace {

using gpu::reads, gpu::samples, gpu::writes;

const gpu::Extent patches_per_workgroup{4, 2};
// Both measured on an H200, and neither is critical.
constexpr std::size_t latency_bound_patches = 1000;
constexpr std::size_t fused_check_patches = 4000;
// Roughly, for each sample of the fill.
constexpr int operations_per_fit = 30;

/// The invocations that share one patch's `items`. A small grid cannot fill the GPU and is bound by latency,
/// so it gets a whole subgroup; otherwise eight items each waste the least on sums without spilling
/// registers.
int team_size(const gpu::Dispatcher& gpu, const Level& level, int items) {
    const int subgroup = gpu.capabilities().subgroup_size;
    if (subgroup > 0 && level.grid().area() <= latency_bound_patches && items >= subgroup)
        return subgroup;
    return std::max(4, static_cast<int>(std::bit_ceil(static_cast<unsigned>(ceil_div(items, 8)))));
}

gpu::TextureLease new_field(gpu::Dispatcher& gpu, const Level& level) {
    return gpu.texture(GL_RGBA32F, level.grid(), 2);
}

float at_level(const Level& level, float at_level_0, float factor) {
    return at_level_0 * std::pow(factor, static_cast<float>(level.number));
}

/// The uniforms of patch_match.glsl.
std::array<gpu::Uniform, 19> match_uniforms(const Level& level, const MatchTuning& tuning,
                                            const MatchEffort& effort) {
    const float noise_scale = at_level(level, 1, tuning.noise_per_level);
    return {{{"contrast_falloff", tuning.contrast_falloff},
             {"distance_falloff", tuning.distance_falloff},
             {"noise_variance", noise_scale * tuning.noise_variance},
             {"texture_variance", noise_scale * tuning.texture_variance},
             {"prior_penalty", tuning.prior_penalty},
             {"prior_limit", tuning.prior_limit},
             {"stretch_gain", tuning.stretch_gain},
             {"stretch_limit", tuning.stretch_limit},
             {"descent_gain", tuning.descent_gain},
             {"descent_damping", tuning.descent_damping},
             {"outside_cost", tuning.outside_cost},
             {"reach", tuning.reach},
             {"distinct_distance", tuning.distinct_distance},
             {"random_radius", tuning.random_radius},
             {"trust_falloff", tuning.trust_falloff},
             {"max_motion", level.max_motion},
             {"iterations", effort.iterations},
             {"random_trials", effort.random_trials},
             {"seed", effort.seed}}};
}

int match_operations(const Level& level, const MatchEffort& effort) {
    constexpr int loads_and_candidates = 12;
    const int taps = loads_and_candidates + effort.iterations + effort.random_trials;
    return level.patch_size * level.patch_size * taps * gpu::operations_per_tap;
}

/// The uniforms of consistency.glsl.
std::array<gpu::Uniform, 3> check_uniforms(const Level& level, const CheckTuning& tuning) {
    return {{{"tolerance", at_level(level, tuning.tolerance, tuning.tolerance_per_level)},
             {"bend_tolerance", at_level(level, tuning.bend, tuning.bend_per_level)},
             {"relative_bend", tuning.relative_bend}}};
}

gpu::TextureLease check(gpu::Dispatcher& gpu, const Level& level, const CheckTuning& tuning,
                        const gl::TextureRef& patches) {
    gpu::TextureLease checked = new_field(gpu, level);
    gpu.dispatch({
        .label = "forward-backward check",
        .shader = "flow/check.comp",
        .resources = {samples("patches", patches), writes("checked", checked)},
        .included_uniforms = {level.uniforms(), check_uniforms(level, tuning)},
        .extent = {level.grid(), 2},
    });
    return checked;
}

} // namespace

gpu::TextureLease search_motion(gpu::Dispatcher& gpu, const Level& level, const Tuning& tuning,
                                const MatchEffort& effort, const gl::TextureRef& guess) {
    gpu::TextureLease matched = new_field(gpu, level);
    gpu.dispatch({
        .label = "Sobel + motion search",
        .shader = "flow/motion_search.comp",
        .defines = {{"PATCH", level.patch_size},
                    {"TEAM", team_size(gpu, level, level.patch_size * level.patch_size)},
                    {"HAS_GUESS", static_cast<bool>(guess)},
                    {"MASKED", static_cast<bool>(level.masks)}},
        .resources = {samples("images", level.images), samples("coarser_patches", level.coarser),
                      samples("masks", level.masks), reads("guess", guess), writes("matched", matched)},
        .uniforms = {{"guess_scale", 1 / level.scale()}},
        .included_uniforms = {level.uniforms(), match_uniforms(level, tuning.match, effort)},
        .extent = {level.grid(), level.directions},
        .tile = patches_per_workgroup,
        .operations = match_operations(level, effort),
    });
    return matched;
}

gpu::TextureLease propagate(gpu::Dispatcher& gpu, const Level& level, const Tuning& tuning,
                            const MatchEffort& effort, int jump, const gl::TextureRef& patches) {
    gpu::TextureLease matched = new_field(gpu, level);
    gpu.dispatch({
        .label = "Sobel + propagation",
        .shader = "flow/propagate.comp",
        .defines = {{"PATCH", level.patch_size},
                    {"TEAM", team_size(gpu, level, level.patch_size * level.patch_size)},
                    {"MASKED", static_cast<bool>(level.masks)}},
        .resources = {samples("images", level.images), samples("coarser_patches", level.coarser),
                      samples("masks", level.masks), reads("patches", patches), writes("matched", matched)},
        .uniforms = {{"jump", jump}, {"has_opposite", level.checked}},
        .included_uniforms = {level.uniforms(), match_uniforms(level, tuning.match, effort)},
        .extent = {level.grid(), level.directions},
        .tile = patches_per_workgroup,
        .operations = match_operations(level, effort),
    });
    return matched;
}

gpu::TextureLease check_and_fill(gpu::Dispatcher& gpu, const Level& level, const Tuning& tuning,
                                 const FillEffort& effort, const gl::TextureRef& patches) {
    const bool fused = level.grid().area() < fused_check_patches;
    const gpu::TextureLease checked = fused ? gpu::TextureLease() : check(gpu, level, tuning.check, patches);
    const FillTuning& fill = tuning.fill;
    gpu::TextureLease filled = new_field(gpu, level);
    gpu.dispatch({
        .label = fused ? "forward-backward check + affine fill" : "affine fill",
        .shader = "flow/fill.comp",
        .defines = {{"SAMPLES", effort.samples},
                    {"TEAM", team_size(gpu, level, effort.samples)},
                    {"CHECKS", fused},
                    {"PATH_STOPS", effort.path_stops}},
        .resources = {samples("patches", fused ? patches : checked),
                      samples("coarser_patches", level.coarser), writes("filled", filled)},
        .uniforms = {{"least_trust", fill.least_trust},
                     {"spiral_radius", fill.spiral_radius},
                     {"radius_power", fill.radius_power},
                     {"distance_falloff", fill.distance_falloff},
                     {"contrast_falloff", fill.contrast_falloff},
                     {"obstacle_falloff", fill.obstacle_falloff},
                     {"speed_falloff", fill.speed_falloff},
                     {"first_outlier_falloff", fill.first_outlier_falloff},
                     {"outlier_falloff", fill.outlier_falloff},
                     {"prior_weight", fill.prior_weight},
                     {"slope_ridge", fill.slope_ridge},
                     {"fits", effort.fits},
                     {"leaving_edge_awareness", fill.leaving_edge_awareness},
                     {"max_motion", level.max_motion}},
        .included_uniforms = {level.uniforms(), check_uniforms(level, tuning.check)},
        .extent = {level.grid(), 2},
        .tile = patches_per_workgroup,
        .operations = effort.samples *
                      ((2 + effort.path_stops) * gpu::operations_per_tap + operations_per_fit * effort.fits),
    });
    return filled;
}

} // namespace parallax::flow
