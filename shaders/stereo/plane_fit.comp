// Replaces each disparity by a plane, fitted robustly to the pixels around it that have a similar colour.
// That carries slanted surfaces into filled regions and the left band, and smooths the steps between whole
// disparities elsewhere. A team works on one pixel. Holes stay holes.
#define TEAM 8
#define INTERLEAVED_TEAMS
layout(local_size_x = 8 * TEAM) in;

#include "gpu/spiral.glsl"
#include "gpu/team.glsl"
#include "gpu/unroll.glsl"
#include "stereo/disparity.glsl"

uniform sampler2D source;
uniform sampler2D guide;
// The map before the fill, with a point for every `stride` pixels.
uniform sampler2D matched;
uniform int stride;
uniform float radius;
uniform float tolerance;
// From the summed channel differences to a weight's binary logarithm.
uniform float colour_falloff;
uniform float min_disparity;
uniform float max_disparity;
layout(r32f) uniform writeonly image2D target;

const int share = 12;
const int samples = share * TEAM;
const int fits = 3;
const int bisections = 12;
// The power that spreads the samples along the spiral; 0.5 would cover its disc evenly.
const float radius_power = 0.8;
// How much the colour halfway to a sample counts, beside the sample's own.
const float halfway_weight = 0.35;
// In pixels: a sample whose disparity differs by more is not used.
const float max_difference = 4096.0;
// The first fit's tolerance as a multiple of `tolerance`, and its relative growth with each pixel of distance.
const float first_tolerance = 1.4;
const float first_tolerance_growth = 0.1;

// A filled pixel differs from a matched one: its samples lie twice as far, those that were filled hardly
// count, and its fit starts nearer to the background, since it is usually occluded.
struct Sampling {
    // Of the radius and the tolerances.
    float scale;
    // Of a sample that was filled; a matched one has 1.
    float filled_weight;
    // The fit starts from this weighted quantile of the samples' disparities.
    float quantile;
    // For that quantile: the halvings of a sample's weight for each pixel of distance.
    float distance_falloff;
};
const Sampling of_matched = Sampling(1.0, 1.0, 0.43, 0.14);
const Sampling of_filled = Sampling(2.0, 0.025, 0.36, 0.03);

// For each kind of pixel, the pixel itself and then a spiral: the offset, its length, and the weight of its
// nearness.
shared vec4 spiral[2 * samples];

// The offsets and their lengths.
vec3 offsets[share];
// Relative to the pixel's own.
float values[share];
float weights[share];
float near_weights[share];

void tabulate_spirals() {
    for (int slot = int(gl_LocalInvocationIndex); slot < 2 * samples; slot += 8 * TEAM) {
        Sampling sampling = slot < samples ? of_matched : of_filled;
        int index = slot % samples;
        float spread = pow(max(float(index - 1), 1e-6) / samples, radius_power);
        vec2 offset = spiral_offset(index, min(index, 1) * (1.0 + sampling.scale * radius * spread));
        spiral[slot] = vec4(offset, length(offset), exp2(-sampling.distance_falloff * length(offset)));
    }
    barrier();
}

// Positions are in pixels, with centres at halves, which spares converting them to integers.
bool was_matched(vec2 position) {
    return is_finite(textureLod(matched, position / vec2(stride * textureSize(matched, 0)), 0.0).x);
}

vec4 read(sampler2D map, vec2 position) {
    return textureLod(map, position / vec2(textureSize(source, 0)), 0.0);
}

float colour_distance(vec2 position, vec3 colour) {
    return dot(abs(read(guide, position).rgb - colour), vec3(1.0));
}

// It has no branch, so that all its reads can be in flight together.
void gather(vec2 position, float own, int first_slot, float filled_weight) {
    vec3 colour = read(guide, position).rgb;
    vec2 middle = 0.5 * vec2(textureSize(source, 0));
    for (int i = 0; i < share; ++i) {
        vec4 point = spiral[first_slot + team_lane() + TEAM * i];
        vec2 other = position + point.xy;
        float value = read(source, other).x - own;
        bool usable =
            all(bvec4(lessThan(abs(other - middle), middle), is_finite(value), abs(value) < max_difference));
        // The point halfway excludes a sample of like colour that lies beyond another object.
        vec2 halfway = position + 0.5 * point.xy - 0.25;
        float contrast = colour_distance(other, colour) + halfway_weight * colour_distance(halfway, colour);
        offsets[i] = point.xyz;
        values[i] = mix(0.0, value, usable);
        weights[i] = float(usable) * exp2(colour_falloff * contrast) * mix(filled_weight, 1.0, was_matched(other));
        near_weights[i] = weights[i] * point.w;
    }
}

// By bisection, which needs no sorting. It searches asinh(value), which is finest near the pixel's own disparity.
float weighted_quantile(float quantile) {
    float at = 0.0, step_size = 4.0, value = 0.0, wanted = 0.0;
    for (int i = 0; i < share; ++i)
        wanted += quantile * near_weights[i];
    for (int bisection = 0; bisection < bisections; bisection += rolled_step(), step_size *= 0.5) {
        float surplus = -wanted;
        for (int i = 0; i < share; ++i)
            surplus += step(values[i], value) * near_weights[i];
        at += team_sum(vec2(surplus)).x >= 0.0 ? -step_size : step_size;
        value = sinh(at);
    }
    return value;
}

// A plane is its slopes (xy) and its value at the pixel (z). The first fit has no slope to go by, so it
// allows far samples to differ more.
vec3 fit(vec3 previous, float allowed, float allowed_slope) {
    vec4 first = vec4(0.0), second = vec4(0.0);
    vec2 mixed = vec2(0.0);
    for (int i = 0; i < share; ++i) {
        float value = values[i];
        float error = value - dot(previous, vec3(offsets[i].xy, 1.0));
        error /= allowed * (1.0 + allowed_slope * offsets[i].z);
        float agreement = 1.0 / (1.0 + error * error);
        float weight = weights[i] * (agreement * agreement) * (agreement * agreement);
        first += weight * vec4(offsets[i].xy, value, 1.0);
        second.xyz += weight * offsets[i].xxy * offsets[i].xyy;
        mixed += weight * value * offsets[i].xy;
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
    vec2 position = vec2(team_cell()) + 0.5;
    float own = read(source, position).x;
    bool is_matched = was_matched(position);
    tabulate_spirals();
    Sampling sampling = is_matched ? of_matched : of_filled;
    gather(position, own, is_matched ? 0 : samples, sampling.filled_weight);

    vec3 plane = vec3(0.0, 0.0, weighted_quantile(sampling.quantile));
    plane = fit(plane, first_tolerance * tolerance, first_tolerance_growth * sampling.scale);
    for (int i = 1; i < fits; ++i)
        plane = fit(plane, sampling.scale * tolerance, 0.0);

    // Extrapolation may not leave the range, though a map from elsewhere may already lie outside it.
    float result = clamp(own + plane.z, min(min_disparity, own), max(max_disparity, own));
    if (team_lane() == 0)
        imageStore(target, team_cell(), vec4(is_finite(own) ? result : unknown));
}
