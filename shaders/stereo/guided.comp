// The guided filter (He, Sun, Tang) as four sliding means of four values a cell, kept as 16-bit fixed point:
// STEP 0 and 1 average colour x cost and the cost, and fit cost = a . colour + b to each window;
// STEP 2 and 3 average a and b, and apply them. Colours are centred on 128.
// variant: STEP=0 AXIS=1
// variant: STEP=1 AXIS=0
// variant: STEP=2 AXIS=0
// variant: STEP=3 AXIS=1
#include "stereo/guide.glsl"
#include "stereo/volume.glsl"

uniform int radius;
uniform sampler2D guide;
// From the filtered cost to a result.
uniform float gain;
layout(std430) restrict readonly buffer Statistics { vec4 statistics[]; };

#define ELEMENT 2

#if STEP == 0
layout(std430) restrict readonly buffer Source { uint source[]; };
#else
layout(std430) restrict readonly buffer Source { ivec4 source[]; };
#endif
#if STEP == 3
layout(std430) restrict writeonly buffer Target { uint target[]; };
#undef ELEMENT
#define ELEMENT 4
#else
layout(std430) restrict writeonly buffer Target { ivec4 target[]; };
#endif

// What 1 is in the fixed-point moments and models.
const vec4 moment_unit = vec4(1.0, 1.0, 1.0, 128.0);
const vec4 model_unit = vec4(2048.0, 2048.0, 2048.0, 4.0);

ivec4 sums[4] = {ivec4(0), ivec4(0), ivec4(0), ivec4(0)};

ivec4 unpack_values(ivec2 words) {
    return ivec4(words << 16, words).xzyw >> 16;
}

ivec2 pack_values(vec4 values) {
    vec4 rounded = clamp(values, -32767.0, 32767.0) + 1.5 * rounding_offset;
    ivec4 bits = floatBitsToInt(rounded);
    return bitfieldInsert(bits.xz, bits.yw, 16, 16);
}

ivec3 centred_colour(ivec2 position) {
    return guide_levels(guide, origin + position) - 128;
}

void enter(ivec2 position, int element, int sign) {
#if STEP == 0
    ivec4 factors = sign * ivec4(centred_colour(position), moment_unit.w);
    uint cells = source[volume_index(position, 4, element / 2)] >> (16 * (element & 1));
    sums[0] += factors * int(cells & 0xffu);
    sums[1] += factors * int((cells >> 8) & 0xffu);
#else
    for (int i = 0; i < ELEMENT / 2; ++i) {
        ivec4 words = source[volume_index(position, 2, element * (ELEMENT / 2) + i)];
        sums[2 * i] += sign * unpack_values(words.xy);
        sums[2 * i + 1] += sign * unpack_values(words.zw);
    }
#endif
}

vec4 fit(vec4 moments, ivec2 position) {
    int index = 3 * (position.y * size.x + position.x);
    vec3 mean = statistics[index].xyz;
    vec3 lower = statistics[index + 1].xyz;
    vec3 a = moments.rgb - mean * moments.w;
    a.y -= lower.x * a.x;
    a.z -= lower.y * a.x + lower.z * a.y;
    a *= statistics[index + 2].xyz;
    a.y -= lower.z * a.z;
    a.x -= lower.x * a.y + lower.y * a.z;
    a = clamp(a, -15.0, 15.0);
    return vec4(a, moments.w - dot(a, mean));
}

void emit(ivec2 position, int element) {
    float share = 1.0 / float(2 * radius + 1);
    vec4 means[ELEMENT];
    for (int i = 0; i < ELEMENT; ++i)
        means[i] = share * vec4(sums[i]);
#if STEP == 1
    for (int i = 0; i < ELEMENT; ++i)
        means[i] = model_unit * fit(means[i] / moment_unit, position);
#endif
#if STEP == 3
    vec4 factors = vec4(centred_colour(position), 1.0) / model_unit;
    vec4 costs = factors * mat4(means[0], means[1], means[2], means[3]);
    target[volume_index(position, 4, element)] = pack_cells(gain * min(costs, 255.0));
#else
    target[volume_index(position, 2, element)] = ivec4(pack_values(means[0]), pack_values(means[1]));
#endif
}

#include "stereo/sliding.glsl"
