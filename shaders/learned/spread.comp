// Attention over a sparse pinwheel of 48 taps: each pixel fits an affine motion to the flows of trusted pixels
// that are like it. This carries a motion along a thin limb, into an occlusion, or across a blank sky.
#include "learned/field.glsl"

layout(local_size_x = 16, local_size_y = 4) in;

uniform sampler2D flow;
// The first slice weighs a tap's traits. The others are the key, whose last channel is trust.
uniform sampler2DArray affinity;
layout(rg32f) uniform writeonly image2D spread;

// The pull of the slope towards zero, in squared pixels.
const float ridge = 3.0;
// Each is used in four quarter turns.
const ivec2 arms[12] = ivec2[](ivec2(1, 1), ivec2(2, 0), ivec2(2, 3), ivec2(4, 2), ivec2(1, 5), ivec2(7, 0),
                               ivec2(6, 6), ivec2(10, 3), ivec2(4, 12), ivec2(15, 0), ivec2(14, 12), ivec2(7, 22));

mat3x4 key_at(ivec2 position) {
    mat3x4 key;
    for (int i = 0; i < 3; ++i)
        key[i] = texelFetch(affinity, ivec3(clamped(position), 1 + i), 0);
    return key;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec4 query = texelFetch(affinity, ivec3(clamped(pixel), 0), 0);
    mat3x4 key = key_at(pixel);
    vec2 own = flow_at(flow, pixel);

    // A running softmax: sums of (x, y, u, v), (xx, xy, yy, 1) and (xu, xv, yu, yv), relative to the top vote.
    mat3x4 sums = mat3x4(0.0);
    sums[1].w = 1.0;
    float top_vote = key[2].w;
    for (int arm = 0; arm < arms.length(); arm += rolled_step()) {
        ivec2 offset = arms[arm];
        for (int turn = 0; turn < 4; ++turn, offset = ivec2(-offset.y, offset.x)) {
            vec2 other = flow_at(flow, pixel + offset);
            mat3x4 theirs = key_at(pixel + offset), gap = theirs - key;
            vec4 traits = vec4(1.0, log(length(vec2(offset))), log(1.0 + 4.0 * distance(other, own)),
                               log((1.0 + length(other)) / (1.0 + length(own))));
            float unlikeness = dot(gap[0], gap[0]) + dot(gap[1], gap[1]) + dot(gap[2].xyz, gap[2].xyz);
            float vote = dot(query, traits) + theirs[2].w - unlikeness, higher = max(top_vote, vote);
            vec4 tap = vec4(offset, other - own);
            sums = exp(top_vote - higher) * sums +
                   exp(vote - higher) * mat3x4(tap, vec4(tap.xxy * tap.xyy, 1.0), tap.xxyy * tap.zwzw);
            top_vote = higher;
        }
    }
    sums /= sums[1].w;
    vec4 mean = sums[0];
    vec3 extent = sums[1].xyz - mean.xxy * mean.xyy + vec3(ridge, 0.0, ridge);
    mat2 slope = mat2(sums[2] - mean.xxyy * mean.zwzw) * inverse(mat2(extent.xyyz));
    imageStore(spread, pixel, vec4(own + mean.zw - slope * mean.xy, 0.0, 0.0));
}
