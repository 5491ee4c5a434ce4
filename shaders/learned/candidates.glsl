// The flows that a pixel chooses from: its own, two rivals, and those of eight neighbours.
#include "learned/field.glsl"

const int candidates = 11;

uniform sampler2D flow, first_rival, second_rival;

vec2 candidate(ivec2 pixel, int index, int spacing) {
    if (index == 1)
        return flow_at(first_rival, pixel);
    if (index == 2)
        return flow_at(second_rival, pixel);
    return flow_at(flow, index == 0 ? pixel : pixel + spacing * neighbours[max(index - 3, 0)]);
}
