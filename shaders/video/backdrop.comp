// The motion of the backdrop, on a coarse grid: the median of the motions in a wide window.
#include "gpu/unroll.glsl"

layout(local_size_x = 16) in;

uniform sampler2D flow;
layout(rg32f) uniform writeonly image2D backdrop;

// The window's side as a share of the frame's.
const float window_share = 0.6;
const int taps = 7;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    vec2 centre = (vec2(cell) + 0.5) / vec2(imageSize(backdrop));
    centre = clamp(centre, 0.5 * window_share, 1.0 - 0.5 * window_share);
    vec2 found[taps * taps];
    for (int i = 0; i < found.length(); ++i) {
        vec2 offset = (vec2(i % taps, i / taps) + 0.5) / float(taps) - 0.5;
        found[i] = textureLod(flow, centre + window_share * offset, 0.0).xy;
    }
    // Weiszfeld's iteration, from the mean.
    vec2 median = vec2(0.0);
    for (int step = 0; step < 6; step += rolled_step()) {
        vec3 sum = vec3(0.0);
        for (int i = 0; i < found.length(); ++i)
            sum += vec3(found[i], 1.0) / (step == 0 ? 1.0 : 0.25 + distance(found[i], median));
        median = sum.xy / sum.z;
    }
    imageStore(backdrop, cell, vec4(median, 0.0, 0.0));
}
