// Matching one PATCH x PATCH patch, held in the registers of a team: what motion search and propagation share.
//
// This departs from Kroeger et al. in three ways. Pixels unlike the centre count less, which keeps a patch on
// its own side of a boundary. Candidates are ranked by normalised correlation, which survives changes of
// exposure. And the patch stretches as the coarser flow does, as a road does towards a moving camera.

layout(local_size_x = 8 * TEAM) in;

#include "flow/mask.glsl"
#include "flow/patch_field.glsl"
#include "flow/sobel.glsl"
#include "gpu/team.glsl"

// flow::MatchTuning explains these.
uniform float contrast_falloff;
uniform float distance_falloff;
uniform float noise_variance;
uniform float texture_variance;
uniform float prior_penalty;
uniform float prior_limit;
uniform float stretch_gain;
uniform float stretch_limit;
uniform float descent_gain;
uniform float descent_damping;
uniform float outside_cost;
uniform float reach;
uniform float distinct_distance;
uniform float trust_falloff;
uniform float max_motion;
uniform int iterations;
uniform int random_trials;
uniform float random_radius;
uniform uint seed;
layout(rgba32f) uniform writeonly image2DArray matched;

const int share = (PATCH * PATCH + TEAM - 1) / TEAM;
const ivec2 axes[4] = {ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1)};
// A share of the Hessian's trace. It keeps a perfectly straight edge invertible in single precision.
const float relative_damping = 1e-4;
// Shares of a patch's weight that lies in the frame: none of it and all of it, allowing for rounding.
const float least_visible = 1e-3;
const float wholly_visible = 0.999;
// A patch with less than this share inside its mask sees nothing, and keeps the coarser flow.
const float least_unmasked = 0.2;

ivec2 cell;
vec2 centre;
vec2 prior;
vec2 prior_neighbours[4];
mat2 slope;

// This lane's share of the patch. The weights sum to 1; values and gradients have their means removed.
float weights[share];
float values[share];
vec2 gradients[share];
float mean;
float variance;
mat2 inverse_hessian;
bool is_masked = false;

struct Match {
    vec2 flow;
    float cost;
    float brightness_change;
    float trust;
};

vec2 offset_of(int i) {
#if TEAM % PATCH == 0
    return vec2(team_lane() % PATCH, team_lane() / PATCH + i * (TEAM / PATCH)) - 0.5 * (PATCH - 1);
#else
    int index = team_lane() + TEAM * i;
    return vec2(index % PATCH, index / PATCH) - 0.5 * (PATCH - 1);
#endif
}

// The gentler of two one-sided differences, and 0 if they disagree: a motion boundary is no slope.
vec2 minmod(vec2 a, vec2 b) {
    return max(min(a, b), min(max(a, b), 0.0));
}

void locate_patch() {
    cell = team_cell();
    ivec2 corner = max(min(cell * stride - (PATCH - stride) / 2, ivec2(level_size) - PATCH), 0);
    centre = vec2(corner) + 0.5 * PATCH;

    prior = coarser_flow(centre);
    for (int i = 0; i < 4; ++i)
        prior_neighbours[i] = coarser_flow(centre + reach * vec2(axes[i]));
    for (int axis = 0; axis < 2; ++axis) {
        vec2 ahead = prior_neighbours[2 * axis] - prior, behind = prior - prior_neighbours[2 * axis + 1];
        // Near the frame only the inner side is real.
        bool has_ahead = centre[axis] + reach < level_size[axis];
        bool has_behind = centre[axis] > reach;
        vec2 change = has_ahead == has_behind ? minmod(ahead, behind) : has_ahead ? ahead : behind;
        slope[axis] = clamp(change * (stretch_gain / reach), -stretch_limit, stretch_limit);
    }
}

void load_patch() {
    float middle = source_at(centre);
    vec4 sums = vec4(0.0);
    float unmasked = 0.0;
    for (int i = 0; i < share; ++i) {
        vec2 offset = offset_of(i);
        values[i] = source_at(centre + offset);
        gradients[i] = sobel(centre + offset);
        vec2 remoteness =
            1.0 + vec2(contrast_falloff, distance_falloff) * vec2(abs(values[i] - middle), dot(offset, offset));
        bool spare = PATCH * PATCH % TEAM != 0 && team_lane() + TEAM * i >= PATCH * PATCH;
        weights[i] = spare || !in_frame(centre + offset) ? 0.0 : 1.0 / (remoteness.x * remoteness.y);
#if MASKED
        float mask = weights[i] > 0.0 ? source_mask(centre + offset) : 0.0;
        unmasked += mask / (PATCH * PATCH);
        weights[i] *= max(mask, 1e-8);
#endif
        sums += weights[i] * vec4(1.0, values[i], gradients[i]);
    }
    sums = team_sum(sums);
    mean = sums.y / sums.x;
#if MASKED
    is_masked = team_sum(vec2(unmasked)).x < least_unmasked;
#endif

    vec4 moments = vec4(0.0);
    for (int i = 0; i < share; ++i) {
        weights[i] /= sums.x;
        values[i] -= mean;
        gradients[i] -= sums.zw / sums.x;
        moments += weights[i] * vec4(gradients[i].xxy * gradients[i].xyy, values[i] * values[i]);
    }
    moments = team_sum(moments);
    variance = moments.w;
    float damping = descent_damping + relative_damping * (moments.x + moments.z);
    inverse_hessian = inverse(mat2(moments.x + damping, moments.y, moments.y, moments.z + damping));
}

// The target minus the source at one pixel of the moved patch (x), and its weight, which is 0 out of sight (y).
vec2 difference_at(int i, vec2 flow) {
    vec2 position = centre + flow + (mat2(1.0) + slope) * offset_of(i);
    float weight = is_masked ? 0.0 : weights[i] * target_mask(position);
    return vec2(target_at(position) - mean - values[i], in_frame(position) ? weight : 0.0);
}

Match evaluate(vec2 flow) {
    vec4 sums = vec4(0.0);
    for (int i = 0; i < share; ++i) {
        vec2 difference = difference_at(i, flow);
        sums += difference.y * vec4(1.0, difference.x * vec3(1.0, difference.x, values[i]));
    }
    sums = team_sum(sums);
    float visible = sums.x;
    vec3 means = sums.yzw / max(visible, least_visible);
    float residual = max(means.y - means.x * means.x, 0.0);
    float source_energy = variance + noise_variance;
    float target_energy = max(variance + 2.0 * means.z + residual, 0.0) + noise_variance;

    // One minus the correlation. Of a patch cut by the frame the contrast is unknown, so it is assumed equal.
    float mismatch = visible > wholly_visible
                         ? max(1.0 - (source_energy + means.z) * inversesqrt(source_energy * target_energy), 0.0)
                         : residual / (source_energy + target_energy);
    float cost = mix(outside_cost, sqrt(mismatch), visible) +
                 prior_penalty * min(distance(flow, prior), prior_limit) +
                 max(length(flow) - max_motion, 0.0);
    float texture_strength = variance / (variance + texture_variance);
    return Match(flow, cost, means.x, visible * texture_strength / (1.0 + trust_falloff * mismatch));
}

// Inverse-compositional Gauss-Newton: the Hessian is the source's, so a step needs only two sums.
vec2 descend(Match start) {
    vec2 flow = start.flow;
    for (int iteration = 0; iteration < iterations; ++iteration) {
        vec2 steepest = vec2(0.0);
        for (int i = 0; i < share; ++i) {
            vec2 difference = difference_at(i, flow);
            steepest += difference.y * (difference.x - start.brightness_change) * gradients[i];
        }
        flow -= descent_gain * ((mat2(1.0) + slope) * (inverse_hessian * team_sum(steepest)));
    }
    bool diverged = !(distance(flow, start.flow) < float(PATCH));
    return diverged ? start.flow : flow;
}

// Another cell's flow, carried along the slope to this patch's centre.
vec2 flow_from(ivec2 other) {
    return patch_at(other, direction()).xy + slope * (centre - cell_centre(other));
}

// Candidates close to the start are not worth their taps: descent covers them.
void consider(vec2 candidate, vec2 start, inout Match best) {
    bool distinct = distance(candidate, start) > distinct_distance;
    // A whole subgroup on one patch means a small level, where unbranched candidates overlap their latencies.
    if (TEAM == 32 || any_team(distinct)) {
        Match match = evaluate(candidate);
        if (distinct && match.cost < best.cost)
            best = match;
    }
}

// PatchMatch's random search, which finds what moves too far for descent and is too small for coarser levels.
void search_at_random(vec2 start, inout Match best) {
    for (int trial = 0; trial < random_trials; ++trial) {
        uint bits = (uint(cell.x) * 0x9e3779b1u ^ uint(cell.y) * 0x85ebca77u) + (seed + uint(trial)) * 0xc2b2ae3du;
        bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
        bits = (bits ^ (bits >> 12)) * 0x297a2d39u;
        vec2 offset = unpackSnorm2x16(bits ^ (bits >> 15));
        consider(best.flow + random_radius * length(offset) * offset, start, best);
    }
}

void descend_and_store(Match best) {
    Match descended = evaluate(descend(best));
    if (descended.cost < best.cost)
        best = descended;
    // A patch at the frame is moved inwards, off its cell's centre.
    vec2 flow = best.flow + slope * (cell_centre(cell) - centre);
    if (team_lane() == 0)
        imageStore(matched, ivec3(cell, direction()), vec4(flow, best.trust, mean));
}
