// Speckle removal finds islands by union-find. A pixel's label is the position of its parent, and a root is
// its own parent. A parent always has the smaller label, so the order in which invocations run does not
// matter.
#include "stereo/disparity.glsl"

const ivec2 tile = ivec2(32, 16);

uniform sampler2D source;
uniform float tolerance;
uniform uint largest_speckle;

uint label_of(ivec2 position) {
    return uint(position.y) << 16 | uint(position.x);
}

ivec2 position_of(uint label) {
    return ivec2(label & 0xffffu, label >> 16);
}

float disparity_at(ivec2 position) {
    return inside(position, textureSize(source, 0)) ? texelFetch(source, position, 0).x : unknown;
}

bool linked(float a, float b) {
    return is_finite(a) && is_finite(b) && abs(a - b) <= tolerance;
}
