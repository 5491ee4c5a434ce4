// Copies every so many of a picture's samples to a buffer, for the host to judge their range by.
#include "camera/level.glsl"

layout(local_size_x = 256) in;

uniform sampler2D picture, mask;
uniform bool has_mask;
uniform int width, channels;
// Between the samples picked, counting each channel.
uniform uint spacing;
uniform int count;
// What the texture's 1 was in the frame.
uniform float nominal_white;
layout(std430) writeonly buffer Picked { float picked[]; };

void main() {
    float unknown = uintBitsToFloat(0x7f800000u);
    uint index = gl_GlobalInvocationID.x * spacing, pixel = index / uint(channels);
    if (gl_GlobalInvocationID.x >= uint(count))
        return;
    ivec2 position = ivec2(pixel % uint(width), pixel / uint(width));
    float value = texelFetch(picture, position, 0)[index % uint(channels)];
    value = nominal_white == 1.0 ? value : round(value * nominal_white);
    picked[gl_GlobalInvocationID.x] = has_mask && level_at(mask, position) == 0.0 ? unknown : value;
}
