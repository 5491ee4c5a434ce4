// Writes a texture's samples tightly into a buffer. Each invocation fills 16 bytes of its own, whatever rows
// and channels they belong to, since that is what a bus to host memory carries best.
// variant: SAMPLE_FORMAT=0 CHANNELS=3 YUV=0
// variant: SAMPLE_FORMAT=2 CHANNELS=2 YUV=0
// variant: SAMPLE_FORMAT=3 CHANNELS=1 YUV=0
// variant: SAMPLE_FORMAT=4 CHANNELS=4 YUV=0
// variant: SAMPLE_FORMAT=1 CHANNELS=1 YUV=1
#include "imaging/sample_format.glsl"

layout(local_size_x = 256) in;

uniform sampler2D source;
uniform ivec2 size;
uniform bool planar, blue_first;
// What the texture's 0 and 1 become.
uniform float black, white;
// The same for an alpha of 1, or 0 if it is scaled as the colours are.
uniform float opaque;
uniform uint first_sample;
uniform int vector_count;
layout(std430) writeonly buffer Packed {
    uvec4 vectors[];
};

const int samples_per_vector = 16 / sample_bytes;

#if YUV
uniform bool grey;
uniform ivec2 subsampling;
// In stored levels.
uniform float neutral, chroma_range, top_level;
// The shares of red and blue in luma.
uniform float red_weight, blue_weight;

vec3 colour_at(ivec2 pixel) {
    vec3 colour = texelFetch(source, min(pixel, size - 1), 0).rgb;
    return grey ? colour.rrr : colour;
}

float luma_of(vec3 colour) {
    return dot(colour, vec3(red_weight, 1.0 - red_weight - blue_weight, blue_weight));
}

float sample_at(uint index) {
    uint width = uint(size.x), area = width * uint(size.y);
    if (index < area || subsampling.x == 0)
        return min(mix(black, white, luma_of(colour_at(ivec2(index % width, index / width)))), top_level);

    // The mean undoes the repeating of chroma in unpack.comp, wherever the samples are sited.
    uvec2 plane = uvec2((size + subsampling - 1) / subsampling);
    uint plane_area = plane.x * plane.y, place = (index - area) % plane_area;
    ivec2 corner = ivec2(place % plane.x, place / plane.x) * subsampling;
    vec3 mean = vec3(0.0);
    for (int y = 0; y < subsampling.y; ++y)
        for (int x = 0; x < subsampling.x; ++x)
            mean += colour_at(corner + ivec2(x, y));
    mean /= float(subsampling.x * subsampling.y);
    float chroma = index - area < plane_area ? (mean.b - luma_of(mean)) / (1.0 - blue_weight)
                                             : (mean.r - luma_of(mean)) / (1.0 - red_weight);
    return min(neutral + 0.5 * chroma_range * chroma, top_level);
}
#else
float sample_at(uint index) {
    uint width = uint(size.x), area = width * uint(size.y);
    index = min(index, CHANNELS * area - 1u);
    uint pixel = planar ? index % area : index / CHANNELS;
    uint channel = planar ? index / area : index % CHANNELS;
    vec4 texel = texelFetch(source, ivec2(pixel % width, pixel / width), 0);
    float value = (blue_first ? texel.bgra : texel)[channel];
    if (channel == 3u && opaque != 0.0)
        return value * opaque;
    return black == 0.0 && white == 1.0 ? value : black + value * (white - black);
}
#endif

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
