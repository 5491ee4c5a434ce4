// A flow of 1/FACTOR the size, to which doubted pixels add less.
// variant: FACTOR=2
#include "learned/field.glsl"

layout(local_size_x = 16, local_size_y = 4) in;

uniform sampler2D flow;
// In the first channel.
uniform sampler2DArray doubt;
layout(rg32f) uniform writeonly image2D pooled;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec3 sums = vec3(0.0);
    for (int i = 0; i < FACTOR * FACTOR; ++i) {
        ivec2 position = clamped(FACTOR * pixel + ivec2(i % FACTOR, i / FACTOR));
        float weight = exp(-clamp(texelFetch(doubt, ivec3(position, 0), 0).x, -8.0, 8.0));
        sums += weight * vec3(flow_at(flow, position), 1.0);
    }
    imageStore(pooled, pixel, vec4(sums.xy / (FACTOR * sums.z), 0.0, 0.0));
}
