// The data term of belief propagation, four cells at a time: the cost volume itself at the finest level, and
// floats in the same order at the others.
#include "stereo/volume.glsl"

#if FINEST
layout(std430) restrict readonly buffer Data { uint data[]; };

vec4 data_term(ivec2 position, int word) {
    return unpackUnorm4x8(data[volume_index(position, 4, word)]);
}
#else
layout(std430) restrict readonly buffer Data { vec4 data[]; };

vec4 data_term(ivec2 position, int word) {
    return data[volume_index(position, 4, word)];
}
#endif
