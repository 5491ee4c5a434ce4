// Applies a decision, whose channels are a vote for each candidate, the confidence's logit, and a step.
// The LAST one is for the full size, but has half of it: four decisions for the pixels of each 2x2 block.
// variant: LAST=0 BELIEF=0
// variant: LAST=1 BELIEF=1
#include "learned/candidates.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform sampler2DArray decision;
// The full-size pixels in one of this level's.
uniform float scale;
uniform float max_motion;
layout(rg32f) uniform writeonly image2D updated;
layout(r32f) uniform writeonly image2D belief;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), place = LAST * (pixel & 1);
    mat4 channels;
    for (int i = 0; i < 4; ++i)
        channels[i] = texelFetch(decision, ivec3(clamped(pixel) >> LAST, 8 * place.y + 4 * place.x + i), 0);

    vec2 choices[candidates];
    float top_vote = channels[0][0];
    for (int i = 0; i < candidates; ++i) {
        choices[i] = candidate(pixel, i, 1 + LAST);
        top_vote = max(top_vote, channels[i / 4][i % 4]);
    }
#if LAST
    // This rival is the backward flow.
    choices[2] = -textureLod(second_rival, to_texture(vec2(pixel) + choices[0]), 0.0).xy;
#endif

    vec3 sums = vec3(0.0);
    float energy = 0.0;
    for (int i = 0; i < candidates; ++i) {
        sums += exp(channels[i / 4][i % 4] - top_vote) * vec3(choices[i], 1.0);
        energy += scale * scale * dot(choices[i], choices[i]);
    }
    // Where nothing suggests any motion there is no step, so that still pictures give exactly zero.
    float gain = (LAST == 1 ? 0.125 : 0.5) * energy / (energy + 0.1);
    vec2 result = sums.xy / sums.z + gain * channels[3].xy;
#if LAST
    result *= min(1.0, max_motion / max(length(result), 1e-6));
#endif
    imageStore(updated, pixel, vec4(result, 0.0, 0.0));
#if BELIEF
    imageStore(belief, pixel, vec4(1.0 / (1.0 + exp(-max(channels[2].w, -30.0)))));
#endif
}
