// Copies some rows of the classical maps, and makes a flow of the disparity.
#include "learned/field.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

uniform sampler2D disparity, confidence;
uniform int first_row;
layout(rg32f) uniform writeonly image2D band_flow;
layout(r32f) uniform writeonly image2D band_confidence;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), source = clamped(pixel) + ivec2(0, first_row);
    imageStore(band_flow, pixel, vec4(-texelFetch(disparity, source, 0).x, 0.0, 0.0, 0.0));
    imageStore(band_confidence, pixel, texelFetch(confidence, source, 0));
}
