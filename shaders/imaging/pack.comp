// Writes a texture's samples tightly into a buffer. Each invocation fills 16 bytes of its own, whatever rows
// and channels they belong to, since that is what a bus to host memory carries best.
// variant: SAMPLE_FORMAT=0 CHANNELS=3
// variant: SAMPLE_FORMAT=2 CHANNELS=2
// variant: SAMPLE_FORMAT=3 CHANNELS=1
// variant: SAMPLE_FORMAT=4 CHANNELS=4
#include "imaging/sample_format.glsl"

layout(local_size_x = 256) in;

uniform sampler2D source;
uniform ivec2 size;
uniform bool planar, blue_first;
// What the texture's 0 and 1 become.
uniform float black, white;
uniform uint first_sample;
uniform int vector_count;
layout(std430) writeonly buffer Packed { uvec4 vectors[]; };

const int samples_per_vector = 16 / sample_bytes;

float sample_at(uint index) {
    uint width = uint(size.x), area = width * uint(size.y);
    index = min(index, CHANNELS * area - 1u);
    uint pixel = planar ? index % area : index / CHANNELS;
    uint channel = planar ? index / area : index % CHANNELS;
    vec4 texel = texelFetch(source, ivec2(pixel % width, pixel / width), 0);
    float value = (blue_first ? texel.bgra : texel)[channel];
    return black == 0.0 && white == 1.0 ? value : black + value * (white - black);
}

uvec2 bits_of(float value) {
#if SAMPLE_FORMAT == F64
    return unpackDouble2x32(double(value));
#elif SAMPLE_FORMAT == F32
    return uvec2(floatBitsToUint(value), 0u);
#elif SAMPLE_FORMAT == F16
    return uvec2(packHalf2x16(vec2(value, 0.0)), 0u);
#else
    return uvec2(round(clamp(value, 0.0, largest_integer)), 0u);
#endif
}

void main() {
    uint vector = gl_GlobalInvocationID.x;
    if (vector >= uint(vector_count))
        return;
    uvec4 words = uvec4(0u);
    for (int i = 0; i < samples_per_vector; ++i) {
        uvec2 bits = bits_of(sample_at(first_sample + vector * uint(samples_per_vector) + uint(i)));
        int byte = i * sample_bytes;
        words[byte / 4] |= bits.x << (8 * (byte % 4));
#if SAMPLE_FORMAT == F64
        words[byte / 4 + 1] = bits.y;
#endif
    }
    vectors[vector] = words;
}
