// Bilateral aggregation, or with TWO_SIDED adaptive support weights (Yoon, Kweon). A workgroup covers 64 pixels
// of a row at 64 disparities. For a few taps of the window at a time, it first finds the weights of its 64 left
// and 127 right pixels, and then all 4096 cells use them.
// variant: TWO_SIDED=0
// variant: TWO_SIDED=1
#pragma optionNV(unroll all)
#include "stereo/guide.glsl"
#include "stereo/volume.glsl"

layout(local_size_x = 4, local_size_y = 64) in;

uniform sampler2D guide;
uniform sampler2D right_guide;
uniform int radius;
// From squared distance and squared colour difference to a weight's binary logarithm.
uniform vec2 falloff;
// From a mean to a result.
uniform float gain;
layout(std430) restrict readonly buffer Costs { uvec4 costs[]; };
layout(std430) restrict writeonly buffer Means { uvec4 means[]; };

const int batch = 16;
// The right weights stand twice, 8 banks apart, or the near and far half of the disparities would collide.
const int second_copy = 136;
shared float left_weights[batch][64];
shared float right_weights[batch][TWO_SIDED * 2 * second_copy + 1];

// 1 + cell / 1024, by way of half floats: converting integers is far slower.
vec4 lifted_cells(uint word) {
    uvec2 pairs = split_pairs(word) | 0x3c003c00u;
    return vec4(unpackHalf2x16(pairs.x), unpackHalf2x16(pairs.y)).xzyw;
}

float weight(sampler2D picture, ivec2 centre, vec3 centre_colour, ivec2 offset) {
    vec3 difference = guide_colour(picture, centre + offset) - centre_colour;
    return exp2(dot(falloff, vec2(dot(offset, offset), dot(difference, difference))));
}

void find_weights(ivec2 corner, ivec2 first_offset, int taps) {
    int slot = int(gl_LocalInvocationIndex);
    if (slot < 64) {
        ivec2 centre = corner + ivec2(slot, 0);
        vec3 colour = guide_colour(guide, centre);
        for (int tap = 0; tap < taps; ++tap)
            left_weights[tap][slot] = weight(guide, centre, colour, first_offset + ivec2(tap, 0));
    }
#if TWO_SIDED
    slot -= 64;
    if (slot >= 0 && slot < 127) {
        ivec2 centre = corner + ivec2(slot - 63 - minimum - 64 * int(gl_WorkGroupID.z), 0);
        vec3 colour = guide_colour(right_guide, centre);
        for (int tap = 0; tap < taps; ++tap) {
            float value = weight(right_guide, centre, colour, first_offset + ivec2(tap, 0));
            right_weights[tap][slot] = value;
            right_weights[tap][slot + second_copy] = value;
        }
    }
#endif
}

void main() {
    int lane = int(gl_LocalInvocationID.x);
    int column = int(gl_LocalInvocationID.y);
    ivec2 corner = ivec2(gl_WorkGroupID.x * 64, gl_WorkGroupID.y);
    ivec2 position = corner + ivec2(column, 0);
    int element = int(gl_WorkGroupID.z) * 4 + lane;
    bool wanted = position.x < size.x && 16 * element < depth;
    int nearest_right = column + 63 - 16 * lane + (lane / 2) * second_copy;

    mat4 sums = mat4(0.0);
    mat4 totals = mat4(0.0);
    for (int y = -radius; y <= radius; ++y)
        for (int x = -radius; x <= radius; x += batch) {
            int taps = min(batch, radius + 1 - x);
            barrier();
            find_weights(origin + corner, ivec2(x, y), taps);
            barrier();
            for (int tap = 0; wanted && tap < taps; ++tap) {
                uvec4 words = costs[volume_index(clamp_to_volume(position + ivec2(x + tap, y)), 16, element)];
                for (int i = 0; i < 4; ++i) {
                    vec4 weights = vec4(left_weights[tap][column]);
#if TWO_SIDED
                    for (int k = 0; k < 4; ++k)
                        weights[k] *= right_weights[tap][nearest_right - 4 * i - k];
                    totals[i] += weights;
#endif
                    sums[i] += weights * lifted_cells(words[i]);
                }
#if !TWO_SIDED
                totals[0].x += left_weights[tap][column];
#endif
            }
        }

    uvec4 words;
    for (int i = 0; i < 4; ++i)
        words[i] = pack_cells(1024.0 * gain * (sums[i] / (TWO_SIDED != 0 ? totals[i] : totals[0].xxxx) - 1.0));
    if (wanted)
        means[volume_index(position, 16, element)] = words;
}
