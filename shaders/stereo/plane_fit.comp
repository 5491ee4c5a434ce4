// Replaces each disparity by a plane, fitted robustly to the pixels around it that have a similar colour. That
// carries slanted surfaces into filled regions and the left band, and averages the staircase out of the rest.
// A team works on one pixel. Holes stay holes.
#define TEAM 8
layout(local_size_x = 8 * TEAM) in;

#include "gpu/team.glsl"
#include "stereo/disparity.glsl"
#include "stereo/guide.glsl"

uniform sampler2D source;
uniform sampler2D guide;
// The map before the fill, with a point for every `stride` pixels.
uniform sampler2D matched;
uniform int stride;
uniform float radius;
uniform float tolerance;
// From the summed channel differences to a weight's binary logarithm.
uniform float falloff;
uniform vec2 range;
layout(r32f) uniform writeonly image2D target;

const int share = 12;
const int samples = share * TEAM;
const int fits = 3;
const int bisections = 12;

// A filled pixel differs from a matched one: it looks twice as far, listens almost only to matched pixels, and
// leans to the background, since it is usually occluded.
struct Attitude {
    float scale;
    float filled_weight;
    float quantile;
    // How quickly distance matters to the start of the fit.
    float nearness;
};
const Attitude of_matched = Attitude(1.0, 1.0, 0.43, 0.14);
const Attitude of_filled = Attitude(2.0, 0.025, 0.36, 0.03);

vec2 offsets[share];
// Relative to the pixel's own.
float values[share];
float weights[share];

bool was_matched(ivec2 position) {
    return is_finite(texelFetch(matched, position / stride, 0).x);
}

float colour_distance(ivec2 position, vec3 colour) {
    return dot(abs(guide_colour(guide, position) - colour), vec3(1.0));
}

// The pixel itself, then a golden-angle spiral.
void gather(ivec2 position, float own, Attitude attitude) {
    vec3 colour = guide_colour(guide, position);
    ivec2 size = textureSize(source, 0);
    for (int i = 0; i < share; ++i) {
        float index = float(team_lane() + TEAM * i);
        float angle = 6.2831853 * (fract(0.381966 * index) - 0.5);
        float reach = min(index, 1.0) * (1.0 + attitude.scale * radius * pow(max(index - 1.0, 1e-6) / samples, 0.8));
        offsets[i] = round(reach * vec2(cos(angle), sin(angle)));
        ivec2 other = clamp(position + ivec2(offsets[i]), ivec2(0), size - 1);
        float value = texelFetch(source, other, 0).x - own;
        bool usable = other == position + ivec2(offsets[i]) && is_finite(value) && abs(value) < 4096.0;
        // The point halfway keeps out a lookalike beyond another object.
        float contrast = colour_distance(other, colour) + 0.35 * colour_distance((position + other) / 2, colour);
        values[i] = usable ? value : 0.0;
        weights[i] = usable ? exp2(falloff * contrast) * (was_matched(other) ? 1.0 : attitude.filled_weight) : 0.0;
    }
}

// By bisection, which needs no sorting. It searches a squashed scale, fine near the pixel's own disparity.
float weighted_quantile(Attitude attitude) {
    float near_weights[share];
    for (int i = 0; i < share; ++i)
        near_weights[i] = weights[i] * exp2(-attitude.nearness * length(offsets[i]));
    float at = 0.0, step_size = 4.0, value = 0.0;
    for (int bisection = 0; bisection < bisections; ++bisection, step_size *= 0.5) {
        vec2 sums = vec2(0.0);
        for (int i = 0; i < share; ++i)
            sums += near_weights[i] * vec2(values[i] <= value, 1.0);
        sums = team_sum(sums);
        at += sums.x >= attitude.quantile * sums.y ? -step_size : step_size;
        value = sinh(at);
    }
    return value;
}

// A plane is its slopes (xy) and its value at the pixel (z). The first fit has no slope to go by, so it allows
// far samples to differ more.
vec3 fit(vec3 previous, float allowed, float allowed_slope) {
    vec4 first = vec4(0.0), second = vec4(0.0);
    vec2 mixed = vec2(0.0);
    for (int i = 0; i < share; ++i) {
        float value = values[i];
        float error = value - dot(previous, vec3(offsets[i], 1.0));
        error /= allowed * (1.0 + allowed_slope * length(offsets[i]));
        float agreement = 1.0 / (1.0 + error * error);
        float weight = weights[i] * (agreement * agreement) * (agreement * agreement);
        first += weight * vec4(offsets[i], value, 1.0);
        second.xyz += weight * offsets[i].xxy * offsets[i].xyy;
        mixed += weight * value * offsets[i];
    }
    first = team_sum(first);
    float normaliser = 1.0 / (first.w + 1e-20);
    vec3 mean = first.xyz * normaliser;
    vec3 spread = team_sum(second).xyz * normaliser - mean.xxy * mean.xyy;
    vec2 covariance = team_sum(mixed) * normaliser - mean.xy * mean.z;
    // The ridge leaves no slope across samples that lie in a line.
    const float ridge = 0.1;
    vec2 slope = inverse(mat2(spread.x + ridge, spread.y, spread.y, spread.z + ridge)) * covariance;
    return vec3(slope, mean.z - dot(slope, mean.xy));
}

void main() {
    ivec2 position = min(team_cell(), textureSize(source, 0) - 1);
    float own = texelFetch(source, position, 0).x;
    Attitude attitude = was_matched(position) ? of_matched : of_filled;
    gather(position, own, attitude);

    vec3 plane = fit(vec3(0.0, 0.0, weighted_quantile(attitude)), 1.4 * tolerance, 0.1 * attitude.scale);
    for (int i = 1; i < fits; ++i)
        plane = fit(plane, attitude.scale * tolerance, 0.0);

    // Extrapolation may not leave the range, though a map from elsewhere may already lie outside it.
    float result = clamp(own + plane.z, min(range.x, own), max(range.y, own));
    if (team_lane() == 0)
        imageStore(target, team_cell(), vec4(is_finite(own) ? result : unknown));
}
