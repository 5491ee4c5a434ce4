// One flow followed by another. If the first is a REMAINDER, it counts as 0 where it is unknown, and the pass also
// takes the confidence from pixels that leave the frame.
// variant: REMAINDER=0
// variant: REMAINDER=1
#include "measure/sampling.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

// Only the first may be unknown.
uniform sampler2D first, second;
layout(rg32f) uniform writeonly image2D chained;
layout(r32f) uniform writeonly image2D confidence;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(pixel, size))
        return;
    vec2 flow = texelFetch(first, pixel, 0).xy;
    if (is_finite(flow.x + flow.y))
        flow += value_at(second, vec2(pixel) + flow).xy;
    else if (REMAINDER != 0)
        flow = texelFetch(second, pixel, 0).xy;
    imageStore(chained, pixel, vec4(flow, 0.0, 0.0));
#if REMAINDER
    if (!in_frame(vec2(pixel) + flow))
        imageStore(confidence, pixel, vec4(0.0));
#endif
}
