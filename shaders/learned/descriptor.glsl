// The descriptors of both frames at one level, one frame's slices after the other's.
#include "learned/field.glsl"

const int descriptor_slices = 8;

uniform sampler2DArray descriptors;

vec4[descriptor_slices] descriptor_at(ivec2 position, int frame) {
    vec4 slices[descriptor_slices];
    for (int i = 0; i < descriptor_slices; ++i)
        slices[i] = texelFetch(descriptors, ivec3(clamped(position), frame * descriptor_slices + i), 0);
    return slices;
}
