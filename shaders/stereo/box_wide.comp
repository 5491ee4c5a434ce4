// The mean of a volume along one axis, in a time that does not depend on the window.
// variant: AXIS=0
// variant: AXIS=1
#include "stereo/volume.glsl"

uniform int radius;
// From a sum to a result.
uniform float gain;
layout(std430) restrict readonly buffer Costs { uvec4 costs[]; };
layout(std430) restrict writeonly buffer Means { uvec4 means[]; };

#define ELEMENT 16

uvec4 even_pairs = uvec4(0u);
uvec4 odd_pairs = uvec4(0u);

void enter(ivec2 position, int element, int sign) {
    uvec4 words = costs[volume_index(position, ELEMENT, element)];
    even_pairs += uint(sign) * (words & pair_mask);
    odd_pairs += uint(sign) * ((words >> 8) & pair_mask);
}

void emit(ivec2 position, int element) {
    uvec4 words;
    for (int i = 0; i < 4; ++i) {
        uvec2 pairs = uvec2(even_pairs[i], odd_pairs[i]);
        words[i] = pack_low_bytes(gain * vec4(pairs & 0xffffu, pairs >> 16) + rounding_offset);
    }
    means[volume_index(position, ELEMENT, element)] = words;
}

#include "stereo/wide_window.glsl"
