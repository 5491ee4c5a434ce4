// Bilinear upsampling of the finest level's flow to the images' resolution.

layout(local_size_x = 32, local_size_y = 8) in;

uniform sampler2D coarse;
// Full-resolution pixels in one of the coarse level's.
uniform float scale;
uniform vec2 to_coarse;
layout(rg32f) uniform writeonly image2D flow;

// The pass is bound by latency, so each invocation keeps several pixels in flight.
const int rows = 4;

void main() {
    ivec2 first = ivec2(gl_WorkGroupID.xy) * 32 + ivec2(gl_LocalInvocationID.xy);
    vec2 flows[rows];
    for (int row = 0; row < rows; ++row)
        flows[row] = scale * textureLod(coarse, (vec2(first) + vec2(0.5, 0.5 + 8 * row)) * to_coarse, 0.0).xy;
    for (int row = 0; row < rows; ++row)
        imageStore(flow, first + ivec2(0, 8 * row), vec4(flows[row], 0.0, 0.0));
}
