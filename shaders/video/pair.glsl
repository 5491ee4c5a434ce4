// Two frames, and how well their colours match. A side is 0 or 1; a motion always runs from side 0 to side 1.
// Positions have pixel centres at whole numbers. The constants of all these passes were fitted together, as
// docs/interpolation.md describes.
#ifndef VIDEO_PAIR_GLSL
#define VIDEO_PAIR_GLSL
#include "gpu/unroll.glsl"

uniform sampler2D first, second;
uniform ivec2 size;

// In grey levels: a smaller difference between the frames says little against a motion.
const float noise = 2.9;

vec2 to_texture(vec2 position) {
    return (position + 0.5) / vec2(size);
}

vec4 colour_at(int side, vec2 position) {
    return side == 0 ? textureLod(first, to_texture(position), 0.0)
                     : textureLod(second, to_texture(position), 0.0);
}

// In grey levels.
float difference(vec4 a, vec4 b) {
    return dot(abs(a - b), vec4(255.0 / 3.0));
}

// In bits. The logarithm lets the pixels that match outvote those of another surface.
float mismatch(vec4 a, vec4 b) {
    return log2(1.0 + difference(a, b) / noise);
}

// From 0 to 1.
float rising(float value, float half_way) {
    return value * value / (value * value + half_way * half_way);
}

// The four corners, from -1 to 1.
vec2 corner(int index) {
    return 2.0 * vec2(index & 1, index >> 1) - 1.0;
}

#endif
