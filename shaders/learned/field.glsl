// What the passes without weights share. Positions are in the level's pixels, with centres at whole numbers.
#ifndef LEARNED_FIELD_GLSL
#define LEARNED_FIELD_GLSL
#include "gpu/unroll.glsl"

uniform ivec2 size;

const ivec2 neighbours[8] = ivec2[](ivec2(-1, 0), ivec2(1, 0), ivec2(0, -1), ivec2(0, 1), ivec2(-2, -2),
                                    ivec2(2, -2), ivec2(-2, 2), ivec2(2, 2));

ivec2 clamped(ivec2 position) {
    return clamp(position, ivec2(0), size - 1);
}

vec2 flow_at(sampler2D flow, ivec2 position) {
    return texelFetch(flow, clamped(position), 0).xy;
}

vec2 to_texture(vec2 position) {
    return (position + 0.5) / vec2(size);
}

float leaves_frame(vec2 landing) {
    vec2 middle = 0.5 * vec2(size);
    return float(any(greaterThan(abs(landing + 0.5 - middle), middle)));
}

vec2 signed_log(vec2 values) {
    return sign(values) * log(1.0 + abs(values));
}

#endif
