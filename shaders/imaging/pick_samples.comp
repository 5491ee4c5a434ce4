// Copies every so many of a picture's samples to a buffer, for the host to judge their range by.
layout(local_size_x = 256) in;

uniform sampler2D picture;
uniform int width, channels;
// Between the samples picked, counting each channel.
uniform uint spacing;
uniform int count;
// What the texture's 1 was in the frame.
uniform float nominal_white;
layout(std430) writeonly buffer Picked { float picked[]; };

void main() {
    uint index = gl_GlobalInvocationID.x * spacing, pixel = index / uint(channels);
    if (gl_GlobalInvocationID.x >= uint(count))
        return;
    float value = texelFetch(picture, ivec2(pixel % uint(width), pixel / uint(width)), 0)[index % uint(channels)];
    picked[gl_GlobalInvocationID.x] = nominal_white == 1.0 ? value : round(value * nominal_white);
}
