// The forward-backward check, and an edge-aware affine fill of the patches that fail it: those that are
// occluded, leave the frame, lack texture or are simply wrong. A team fits one patch's model to SAMPLES others.
// variant: TEAM=8 SAMPLES=32
// variant: TEAM=32 SAMPLES=128

layout(local_size_x = 8 * TEAM) in;

#include "flow/patch_field.glsl"
#include "gpu/team.glsl"

// flow::RepairTuning explains these.
uniform vec2 tolerance;
uniform vec2 trusted;
uniform vec2 spiral;
uniform vec4 falloff;
uniform vec2 outlier_falloff;
uniform vec2 ridge;
uniform int fits;
uniform float max_motion;
uniform vec4 experiment;
layout(rgba32f) uniform writeonly image2DArray repaired;

const int share = SAMPLES / TEAM;

// Flow as a function of the offset in cells from the patch under repair.
struct Model {
    vec2 origin;
    mat2 slope;
};

vec2 offsets[share];
vec2 flows[share];
float weights[share];

// The patch, with its trust lowered unless the opposite flow leads back to it.
vec4 checked_patch(ivec2 cell) {
    vec4 result = patch_at(cell, direction());
    vec2 landing = cell_centre(cell) + result.xy;
    // Interpolation is right on a slope, the nearest patch at a boundary.
    float miss = min(length(result.xy + patches_around(landing, direction() ^ 1).xy),
                     length(result.xy + patch_nearest(landing, direction() ^ 1).xy));
    float excess = miss / (tolerance.x + tolerance.y * length(result.xy));
    result.z *= in_frame(landing) ? 1.0 / (1.0 + (excess * excess) * (excess * excess)) : 0.0;
    return result;
}

// The samples lie on a golden-angle spiral, which covers a disc evenly at any count.
void gather_samples(ivec2 cell, float brightness) {
    for (int i = 0; i < share; ++i) {
        float index = float(team_lane() + TEAM * i);
        float angle = 6.2831853 * (fract(0.381966 * index) - 0.5);
        float radius = 1.0 + spiral.x * pow((index + 0.5) / SAMPLES, spiral.y);
        offsets[i] = round(radius * vec2(cos(angle), sin(angle)));
        ivec2 other = cell + ivec2(offsets[i]);
        vec4 neighbour = checked_patch(other);
        flows[i] = neighbour.xy;

        float contrast = abs(neighbour.w - brightness) * inversesqrt(abs(neighbour.w + brightness) + 8.0);
        if (experiment.x > 0.0) {
            float between = patches_around(cell_centre(cell) + 0.5 * float(stride) * offsets[i], direction()).w;
            contrast += experiment.x * abs(between - 0.5 * (brightness + neighbour.w)) * inversesqrt(abs(between + brightness) + 8.0);
        }
        float affinity = exp2(-falloff.x * radius - falloff.y * contrast);
        // What is occluded is usually background, and background usually moves less.
        float slowness = 1.0 / (1.0 + falloff.z * length(neighbour.xy));
        weights[i] = inside(other, grid) ? neighbour.z * neighbour.z * affinity * slowness : 0.0;
    }
}

// Weighted least squares, with the samples that contradict the previous model faded out. With no usable
// sample it returns the prior, and with samples in a line, no slope across that line.
Model fit(Model previous, float sharpness, vec2 prior) {
    vec4 first = vec4(0.0), second = vec4(0.0), mixed = vec4(0.0);
    for (int i = 0; i < share; ++i) {
        vec2 flow = flows[i] - prior;
        vec2 error = flows[i] - previous.origin - previous.slope * offsets[i];
        float agreement = 1.0 / (1.0 + sharpness * dot(error, error));
        float weight = weights[i] * (sharpness == outlier_falloff.x ? pow(agreement, experiment.y) : (agreement * agreement) * (agreement * agreement));
        first += weight * vec4(offsets[i], flow);
        second += weight * vec4(offsets[i].xxy * offsets[i].xyy, 1.0);
        mixed += weight * offsets[i].xxyy * flow.xyxy;
    }
    second = team_sum(second);
    float normaliser = 1.0 / (second.w + ridge.x);
    first = team_sum(first) * normaliser;
    vec3 spread = second.xyz * normaliser - first.xxy * first.xyy;
    vec4 covariance = team_sum(mixed) * normaliser - first.xxyy * first.zwzw;
    mat2 slope = mat2(covariance) * inverse(mat2(spread.x + ridge.y, spread.y, spread.y, spread.z + ridge.y));
    return Model(prior + first.zw - slope * first.xy, slope);
}

void main() {
    ivec2 cell = ivec2(gl_WorkGroupID.xy) * ivec2(4, 2) + ivec2(team_index() % 4, team_index() / 4);
    vec4 own = checked_patch(cell);

    if (any_team(own.z < trusted.y)) {
        vec2 prior = coarser_flow(cell_centre(cell));
        gather_samples(cell, own.w);
        Model model = Model(prior, mat2(0.0));
        for (int i = 0; i < fits; ++i)
            model = fit(model, i == 0 ? outlier_falloff.x : outlier_falloff.y, prior);
        vec2 filled = model.origin * min(1.0, max_motion / max(length(model.origin), 1e-6));
        if (own.z < trusted.y)
            own.xy = mix(filled, own.xy, smoothstep(trusted.x, trusted.y, own.z));
    }
    if (team_lane() == 0)
        imageStore(repaired, ivec3(cell, direction()), own);
}
