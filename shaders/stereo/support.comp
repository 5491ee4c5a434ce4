// Bilateral aggregation, or with TWO_SIDED adaptive support weights (Yoon, Kweon). A workgroup covers 64
// columns at 64 disparities. For a few taps of the window at a time, it first finds the weights of its 64
// left and 127 right pixels, and then all 4096 cells use them. Two ROWS share the reading of their windows'
// common cells.
// variant: TWO_SIDED=0 ROWS=2 WINDOW=15
// variant: TWO_SIDED=1 ROWS=1 WINDOW=63
#pragma optionNV(unroll all)
#include "stereo/guide.glsl"
#include "stereo/volume.glsl"

layout(local_size_x = 4, local_size_y = 64) in;

uniform sampler2D guide;
uniform sampler2D right_guide;
// From squared distance and squared colour difference to a weight's binary logarithm.
uniform vec2 falloff;
// From a mean to a result.
uniform float gain;
// The batches in the ROWS windows together. As a uniform, it keeps their loop from being unrolled with the
// rest.
uniform int rounds;
layout(std430) restrict readonly buffer Costs { uvec4 costs[]; };
layout(std430) restrict writeonly buffer Means { uvec4 means[]; };

const int radius = WINDOW / 2;
// A row of the window is cut into equal batches of at most 16 taps. Taps past its end have no weight.
const int batches = (WINDOW + 15) / 16;
const int batch = (WINDOW + batches - 1) / batches;
// The right weights stand twice, 8 banks apart, or the near and far half of the disparities would collide.
const int second_copy = 136;
shared float left_weights[ROWS][16][64];
shared float right_weights[16][TWO_SIDED * 2 * second_copy + 1];

// Each cell plus `lift`, by placing it in a float's bits: converting integers is far slower.
const float lift = 32768.0;

vec4 lifted_cells(uint word) {
    uvec4 cells = uvec4(word, word >> 8, word >> 16, word >> 24);
    return uintBitsToFloat(bitfieldInsert(uvec4(floatBitsToUint(lift)), cells, 8, 8));
}

float weight(sampler2D picture, ivec2 centre, vec3 centre_colour, ivec2 offset) {
    vec3 difference = guide_colour(picture, centre + offset) - centre_colour;
    return exp2(dot(falloff, vec2(dot(offset, offset), dot(difference, difference))));
}

void find_weights(ivec2 corner, ivec2 first_offset) {
    int slot = int(gl_LocalInvocationIndex % 64u);
    for (int row = 0; row < ROWS; ++row) {
        ivec2 centre = corner + ivec2(slot, row);
        vec3 colour = guide_colour(guide, centre);
        for (int i = 0; i < (batch + 3) / 4; ++i) {
            int tap = 4 * i + int(gl_LocalInvocationIndex / 64u);
            ivec2 offset = first_offset + ivec2(tap, -row);
            float in_window = float(max(offset.x, abs(offset.y)) <= radius);
            left_weights[row][tap][slot] = in_window * weight(guide, centre, colour, offset);
        }
    }
#if TWO_SIDED
    slot = int(gl_LocalInvocationIndex % 128u);
    ivec2 centre = corner + ivec2(slot - 63 - minimum - 64 * int(gl_WorkGroupID.z), 0);
    vec3 colour = guide_colour(right_guide, centre);
    for (int i = 0; i < (batch + 1) / 2; ++i) {
        int tap = 2 * i + int(gl_LocalInvocationIndex / 128u);
        float value = weight(right_guide, centre, colour, first_offset + ivec2(tap, 0));
        right_weights[tap][slot] = value;
        right_weights[tap][slot + second_copy] = value;
    }
#endif
}

void main() {
    int lane = int(gl_LocalInvocationID.x);
    int column = int(gl_LocalInvocationID.y);
    ivec2 corner = ivec2(gl_WorkGroupID.x * 64, gl_WorkGroupID.y * ROWS);
    ivec2 position = corner + ivec2(column, 0);
    int element = int(gl_WorkGroupID.z) * 4 + lane;
    bool wanted = position.x < size.x && 16 * element < depth;
    int nearest_right = column + 63 - 16 * lane + (lane / 2) * second_copy;

    mat4 sums[ROWS], totals[ROWS];
    for (int row = 0; row < ROWS; ++row)
        sums[row] = totals[row] = mat4(0.0);
    for (int round = 0; round < rounds; ++round) {
        ivec2 offset = ivec2(round % batches * batch, round / batches) - radius;
        barrier();
        find_weights(origin + corner, offset);
        barrier();
        if (!wanted)
            continue;
        for (int tap = 0; tap < batch; ++tap) {
            ivec2 neighbour = clamp_to_volume(position + offset + ivec2(tap, 0));
            uvec4 words = costs[volume_index(neighbour, 16, element)];
            for (int row = 0; row < ROWS; ++row) {
                float left_weight = left_weights[row][tap][column];
                for (int i = 0; i < 4; ++i) {
                    vec4 weights = vec4(left_weight);
#if TWO_SIDED
                    for (int k = 0; k < 4; ++k)
                        weights[k] *= right_weights[tap][nearest_right - 4 * i - k];
                    totals[row][i] += weights;
#endif
                    sums[row][i] += weights * lifted_cells(words[i]);
                }
#if !TWO_SIDED
                totals[row][0].x += left_weight;
#endif
            }
        }
    }

    for (int row = 0; row < ROWS; ++row) {
        uvec4 words;
        for (int i = 0; i < 4; ++i) {
            vec4 total = TWO_SIDED != 0 ? totals[row][i] : totals[row][0].xxxx;
            words[i] = pack_cells(gain * min(sums[row][i] / total - lift, 255.0));
        }
        if (wanted && position.y + row < size.y)
            means[volume_index(position + ivec2(0, row), 16, element)] = words;
    }
}
