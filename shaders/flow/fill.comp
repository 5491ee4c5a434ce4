// An edge-aware affine fill of the patches that are not trusted: those that are occluded, leave the frame,
// lack texture or are simply wrong. A team fits one patch's model to SAMPLES others. With CHECKS it also does
// the forward-backward check of every patch that it reads, which saves a dispatch.
// variant: TEAM=8 SAMPLES=32 CHECKS=0 PATH_STOPS=1
// variant: TEAM=32 SAMPLES=128 CHECKS=1 PATH_STOPS=3
#define INTERLEAVED_TEAMS
layout(local_size_x = 8 * TEAM) in;

#include "flow/consistency.glsl"
#include "gpu/spiral.glsl"
#include "gpu/team.glsl"
#include "gpu/unroll.glsl"

// flow::FillTuning explains these.
uniform float least_trust;
uniform float spiral_radius;
uniform float radius_power;
uniform float distance_falloff;
uniform float contrast_falloff;
uniform float obstacle_falloff;
uniform float speed_falloff;
uniform float first_outlier_falloff;
uniform float outlier_falloff;
uniform float prior_weight;
uniform float slope_ridge;
uniform int fits;
uniform float max_motion;
uniform float leaving_edge_awareness;
layout(rgba32f) uniform writeonly image2DArray filled;

const int share = (SAMPLES + TEAM - 1) / TEAM;

// Flow as a function of the offset in cells from the patch being filled.
struct Model {
    vec2 origin;
    mat2 slope;
};

// Each sample's offset (xy) and radius (z).
shared vec4 spiral_points[share * TEAM];

vec2 offsets[share];
vec2 flows[share];
float weights[share];

vec4 read_patch(ivec2 cell) {
    return CHECKS != 0 ? checked_patch(cell) : patch_at(cell, direction());
}

// Differences count for more in the dark, down to this sum of two brightnesses in levels.
const float dark_floor = 8.0;

float contrast(float a, float b) {
    return abs(a - b) * inversesqrt(abs(a + b) + dark_floor);
}

// A stand-in for geodesic distance: what lies between two patches and looks like neither is another object.
float obstacle(ivec2 cell, vec2 offset, float near_brightness, float far_brightness) {
    float sum = 0.0;
    for (int stop = 1; stop <= PATH_STOPS; ++stop) {
        float along = float(stop) / (PATH_STOPS + 1);
        float between = patch_at(cell + ivec2(floor(along * offset + 0.49)), direction()).w;
        sum += contrast(between, mix(near_brightness, far_brightness, along));
    }
    return sum / PATH_STOPS;
}

void tabulate_spiral() {
    for (int index = int(gl_LocalInvocationIndex); index < share * TEAM; index += 8 * TEAM) {
        float radius = 1.0 + spiral_radius * pow((float(index) + 0.5) / SAMPLES, radius_power);
        spiral_points[index] = vec4(spiral_offset(index, radius), radius, 0.0);
    }
    barrier();
}

void gather_samples(ivec2 cell, float brightness, float edge_awareness) {
    for (int i = 0; i < share; ++i) {
        int index = team_lane() + TEAM * i;
        offsets[i] = spiral_points[index].xy;
        float radius = spiral_points[index].z;
        ivec2 other = cell + ivec2(offsets[i]);
        vec4 neighbour = read_patch(other);
        flows[i] = neighbour.xy;

        vec2 edges =
            vec2(contrast(neighbour.w, brightness), obstacle(cell, offsets[i], brightness, neighbour.w));
        vec3 falloffs = vec3(distance_falloff, contrast_falloff, obstacle_falloff);
        float affinity = exp2(-dot(falloffs, vec3(radius, edge_awareness * edges)));
        // What is occluded is usually background, and background usually moves less.
        float slowness = 1.0 / (1.0 + speed_falloff * length(neighbour.xy));
        bool exists = all(bvec2(index < SAMPLES, inside(other, grid)));
        weights[i] = mix(0.0, neighbour.z * neighbour.z * affinity * slowness, exists);
    }
}

// Weighted least squares, with the samples that contradict the previous model faded out: gently at first,
// when that model is only the prior. With no usable sample it returns the prior.
Model fit(Model previous, bool is_first, vec2 prior) {
    // Weighted sums of (x, y, u, v), of (xx, xy, yy, 1) and of (xu, xv, yu, yv).
    vec4 first = vec4(0.0), second = vec4(0.0), mixed = vec4(0.0);
    for (int i = 0; i < share; ++i) {
        vec2 flow = flows[i] - prior;
        vec2 error = flows[i] - previous.origin - previous.slope * offsets[i];
        float agreement = 1.0 / (1.0 + (is_first ? first_outlier_falloff : outlier_falloff) * dot(error, error));
        float weight = weights[i] * (is_first ? agreement : (agreement * agreement) * (agreement * agreement));
        first += weight * vec4(offsets[i], flow);
        second += weight * vec4(offsets[i].xxy * offsets[i].xyy, 1.0);
        mixed += weight * offsets[i].xxyy * flow.xyxy;
    }
    second = team_sum(second);
    float normaliser = 1.0 / (second.w + prior_weight);
    first = team_sum(first) * normaliser;
    vec3 spread = second.xyz * normaliser - first.xxy * first.xyy;
    vec4 covariance = team_sum(mixed) * normaliser - first.xxyy * first.zwzw;
    mat2 slope =
        mat2(covariance) * inverse(mat2(spread.x + slope_ridge, spread.y, spread.y, spread.z + slope_ridge));
    return Model(prior + first.zw - slope * first.xy, slope);
}

void main() {
    ivec2 cell = team_cell();
    vec4 own = read_patch(cell);
    tabulate_spiral();

    if (any_team(own.z < least_trust)) {
        vec2 prior = coarser_flow(cell_centre(cell));
        // What leaves the frame has no trusted patch near it, and must look further whatever the contrast.
        float edge_awareness = in_frame(cell_centre(cell) + prior) ? 1.0 : leaving_edge_awareness;
        gather_samples(cell, own.w, edge_awareness);
        Model model = Model(prior, mat2(0.0));
        for (int i = 0; i < fits; i += rolled_step())
            model = fit(model, i == 0, prior);
        if (own.z < least_trust)
            own.xy = model.origin * min(1.0, max_motion / max(length(model.origin), 1e-6));
    }
    if (team_lane() == 0)
        imageStore(filled, ivec3(cell, direction()), own);
}
