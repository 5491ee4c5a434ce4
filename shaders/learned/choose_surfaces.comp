// Stereo's last pass. A mean of all surfaces would float between them, so only those count that are akin to the
// one with the most support. A pixel's choice is a slice of votes, and one with a step and the confidence's logit.
// variant: CONFIDENCE=0 HOLES=0
// variant: CONFIDENCE=1 HOLES=1
#include "learned/surfaces.glsl"

layout(local_size_x = 32, local_size_y = 4) in;

uniform sampler2DArray choice;
// The image's row at which the band starts, and the first and the number of the rows to write.
uniform int band_row;
uniform ivec2 rows;
uniform vec2 limits;
uniform bool subpixel;
uniform sampler2D holes;
layout(r32f) uniform writeonly image2D disparity, confidence;

// The network is better on the scenes that it learnt from than on photographs, and so too sure of itself.
// These are added to its votes, in favour of the classical disparity and then of the nearer surface.
const vec4 caution = vec4(0.0, 2.0, 1.5, -1.0), caution_by_confidence = vec4(0.0, 4.0, 0.0, 0.0);
// Below this classical confidence the result's falls in proportion, so what was filled or is featureless gets 0.
const float firm_match = 0.2;

// Near 1 for disparities of one surface, and near 0 beyond about two pixels.
vec4 kinship(vec4 differences) {
    vec4 half_squares = 0.5 * differences * differences;
    return 1.0 / (1.0 + half_squares * half_squares);
}

void main() {
    if (!inside(ivec2(gl_GlobalInvocationID.xy), ivec2(size.x, rows.y)))
        return;
    ivec2 target = ivec2(gl_GlobalInvocationID.xy) + ivec2(0, rows.x), pixel = target - ivec2(0, band_row);
    ivec3 block = ivec3(pixel / 2, 4 * (pixel.y % 2) + 2 * (pixel.x % 2));
    vec4 votes = texelFetch(choice, block, 0), rest = texelFetch(choice, block + ivec3(0, 0, 1), 0);
    float trust = texelFetch(classical_confidence, pixel, 0).x;
    votes += caution + caution_by_confidence * trust;
    vec4 shares = exp(votes - max(max(votes.x, votes.y), max(votes.z, votes.w)));

    vec4 surfaces = surfaces_at(pixel), weights = vec4(0.0);
    float support = -1.0;
    for (int i = 0; i < 4; ++i) {
        vec4 akin = shares * kinship(surfaces - surfaces[i]);
        float total = dot(akin, vec4(1.0));
        weights = total > support ? akin : weights;
        support = max(support, total);
    }
    float mean = dot(weights, surfaces) / support;
    // The step corrects the draft, and would bias the classical disparity. There is none from exactly zero, which
    // is what two equal pictures should give.
    float gain = 0.25 * (1.0 - weights.y / support) * mean * mean / (mean * mean + 0.01);
    float result = clamp(mean + gain * rest.x, limits.x, limits.y);
    result = subpixel ? result : round(result);
#if HOLES
    float before = texelFetch(holes, target, 0).x;
    result = is_finite(before) ? result : before;
#endif
    imageStore(disparity, target, vec4(result));
#if CONFIDENCE
    imageStore(confidence, target, vec4(min(trust / firm_match, 1.0) / (1.0 + exp(-max(rest.y, -30.0)))));
#endif
}
