// Bilinear upsampling of the finest level's flow to the images' resolution.

// Textures are stored in small blocks, which a narrow workgroup writes whole.
layout(local_size_x = 8, local_size_y = 32) in;

uniform sampler2D coarse;
// Full-resolution pixels in one of the coarse level's.
uniform float scale;
uniform vec2 to_coarse;
layout(rg32f) uniform writeonly image2D flow;

// The pass is bound by latency, so each invocation keeps several pixels in flight.
const int pixels = 4;

void main() {
    ivec2 first = ivec2(gl_WorkGroupID.xy) * 32 + ivec2(gl_LocalInvocationID.xy);
    vec2 flows[pixels];
    for (int i = 0; i < pixels; ++i)
        flows[i] = scale * textureLod(coarse, (vec2(first) + vec2(0.5 + 8 * i, 0.5)) * to_coarse, 0.0).xy;
    for (int i = 0; i < pixels; ++i)
        imageStore(flow, first + ivec2(8 * i, 0), vec4(flows[i], 0.0, 0.0));
}
