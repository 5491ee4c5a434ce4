// Convex upsampling: each new pixel is a mix of the 3x3 old ones around it, by a softmax of their votes.
// The votes' channels are in the order (old pixel, row, column), and an invocation takes four new pixels.
// variant: FACTOR=2
// variant: FACTOR=4
#include "learned/field.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform sampler2D flow;
uniform sampler2DArray votes;
layout(rg32f) uniform writeonly image2D upsampled;

void main() {
    const int quads = FACTOR * FACTOR / 4;
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    int quad = int(gl_WorkGroupID.z);

    vec4 logits[9], top = vec4(-1e9);
    for (int i = 0; i < 9; ++i) {
        logits[i] = texelFetch(votes, ivec3(clamped(pixel), i * quads + quad), 0);
        top = max(top, logits[i]);
    }
    vec4 u = vec4(0.0), v = vec4(0.0), total = vec4(0.0);
    for (int i = 0; i < 9; ++i) {
        vec4 weights = exp(logits[i] - top);
        vec2 old = FACTOR * flow_at(flow, pixel + ivec2(i % 3, i / 3) - 1);
        u += weights * old.x;
        v += weights * old.y;
        total += weights;
    }
    for (int i = 0; i < 4; ++i) {
        int index = 4 * quad + i;
        imageStore(upsampled, FACTOR * pixel + ivec2(index % FACTOR, index / FACTOR),
                   vec4(u[i], v[i], 0.0, 0.0) / total[i]);
    }
}
