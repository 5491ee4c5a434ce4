// Turns a frame's bytes, in any layout, into a texture. Each channel has a start and two strides of its own, so
// that one path serves interleaved, planar, reversed and subsampled channels.
// variant: SAMPLE_FORMAT=0 CHANNELS=3 YUV=0
// variant: SAMPLE_FORMAT=1 CHANNELS=3 YUV=1
// variant: SAMPLE_FORMAT=2 CHANNELS=2 YUV=0
// variant: SAMPLE_FORMAT=3 CHANNELS=4 YUV=0
// variant: SAMPLE_FORMAT=4 CHANNELS=1 YUV=0
#include "imaging/sample_format.glsl"

layout(local_size_x = 64, local_size_y = 4) in;

// A block each, since the planes of a large frame may lie further apart than one block reaches.
layout(std430) readonly buffer Channel0 {
    uint words0[];
};
#if CHANNELS > 1
layout(std430) readonly buffer Channel1 {
    uint words1[];
};
#endif
#if CHANNELS > 2
layout(std430) readonly buffer Channel2 {
    uint words2[];
};
#endif
#if CHANNELS > 3
layout(std430) readonly buffer Channel3 { uint words3[]; };
#endif
// By channel, in bytes. The starts are those of the band's first row.
uniform ivec4 starts, row_strides, steps;
uniform int first_row;
uniform ivec2 band_size;
uniform writeonly image2D picture;

#if YUV
uniform ivec2 subsampling, cropped;
uniform bool unclipped;
// In stored levels.
uniform float black, neutral, luma_range, chroma_range;
// The shares of red and blue in luma.
uniform float red_weight, blue_weight;
#endif

uint load_word(int channel, int index) {
#if CHANNELS > 3
    if (channel == 3)
        return words3[index];
#endif
#if CHANNELS > 2
    if (channel == 2)
        return words2[index];
#endif
#if CHANNELS > 1
    if (channel == 1)
        return words1[index];
#endif
    return words0[index];
}

float load_sample(int channel, ivec2 position) {
    int byte = starts[channel] + position.y * row_strides[channel] + position.x * steps[channel];
    uint word = load_word(channel, byte >> 2);
#if SAMPLE_FORMAT == F64
    return float(packDouble2x32(uvec2(word, load_word(channel, (byte >> 2) + 1))));
#elif SAMPLE_FORMAT == F32
    return uintBitsToFloat(word);
#elif SAMPLE_FORMAT == F16
    return unpackHalf2x16(word >> (8 * (byte & 3))).x;
#else
    return float(bitfieldExtract(word, 8 * (byte & 3), 8 * sample_bytes));
#endif
}

#if YUV
// A store may round either way.
vec3 to_level(vec3 colour) {
    return unclipped ? colour : round(colour * largest_integer) / largest_integer;
}

vec3 load_colour(ivec2 position) {
    float luma = (load_sample(0, position) - black) / luma_range;
    if (CHANNELS == 1)
        return to_level(vec3(luma));
    // Chroma is repeated, so that a frame whose chroma is averaged again on the way out is unchanged.
    ivec2 shared_position = (position + cropped) / subsampling;
    float blue = (load_sample(1, shared_position) - neutral) * (2.0 * (1.0 - blue_weight) / chroma_range);
    float red = (load_sample(2, shared_position) - neutral) * (2.0 * (1.0 - red_weight) / chroma_range);
    float green = -(red * red_weight + blue * blue_weight) / (1.0 - red_weight - blue_weight);
    return to_level(luma + vec3(red, green, blue));
}
#else
vec3 load_colour(ivec2 position) {
    vec3 colour = vec3(0.0);
    for (int channel = 0; channel < min(CHANNELS, 3); ++channel)
        colour[channel] = load_sample(channel, position);
    return SAMPLE_FORMAT <= U16 ? colour / largest_integer : colour;
}
#endif

float load_alpha(ivec2 position) {
    return CHANNELS < 4 ? 1.0 : load_sample(3, position) / (SAMPLE_FORMAT <= U16 ? largest_integer : 1.0);
}

void main() {
    ivec2 position = ivec2(gl_GlobalInvocationID.xy);
    if (inside(position, band_size))
        imageStore(picture, position + ivec2(0, first_row), vec4(load_colour(position), load_alpha(position)));
}
