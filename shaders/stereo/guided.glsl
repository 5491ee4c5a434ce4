// What the passes of the guided filter (He, Sun, Tang) share. Colours are centred on 128.
#ifndef STEREO_GUIDED_GLSL
#define STEREO_GUIDED_GLSL
#include "stereo/volume.glsl"

// A point's colour, and of its window the mean colour and the covariance as L D L^T. A grey guide makes that
// matrix nearly singular, where these factors stay accurate in floats and an inverse does not.
struct GuidePoint {
    ivec3 colour;
    vec3 mean;
    vec3 lower;
    vec3 inverse_diagonal;
};

int point_index(ivec2 position) {
    ivec2 nearest = clamp_to_volume(position);
    return nearest.y * size.x + nearest.x;
}

// A window's model of a cell is cost = a . colour + b, as four 16-bit integers. This is what 1 is in them.
const vec4 model_unit = vec4(2048.0, 2048.0, 2048.0, 4.0);
// The most cost for each level of colour. It keeps both a and b within 16 bits.
const float max_slope = 15.0;

// Rounds to 16 bits each.
ivec2 pack_values(vec4 values) {
    ivec4 bits = floatBitsToInt(values + 1.5 * rounding_offset);
    return bitfieldInsert(bits.xz, bits.yw, 16, 16);
}

ivec4 unpack_values(ivec2 words) {
    return ivec4(words << 16, words).xzyw >> 16;
}

// From the means of colour x cost and of the cost.
ivec2 fit_model(vec4 moments, GuidePoint point) {
    vec3 a = moments.rgb - point.mean * moments.w;
    a.y -= point.lower.x * a.x;
    a.z -= point.lower.y * a.x + point.lower.z * a.y;
    a *= point.inverse_diagonal;
    a.y -= point.lower.z * a.z;
    a.x -= point.lower.x * a.y + point.lower.y * a.z;
    a = clamp(a, -max_slope, max_slope);
    return pack_values(model_unit * vec4(a, moments.w - dot(a, point.mean)));
}

// Of two of a word's models. The halves of the words stand apart, so that neighbours read neighbours.
uint model_index(ivec2 position, int word, int half_index) {
    return volume_index(position, 2, half_index * (depth / 4) + word);
}

#endif
