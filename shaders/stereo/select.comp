// Picks each pixel's disparity from the sum of a volume's layers, and with RIGHT_KEYS the right image's too.
// A workgroup has 128 pixels of a row. It reads 64 disparities at a time in the volume's order, and transposes
// them in shared memory so that each invocation can walk through one pixel's.
// variant: LAYERS=4 STRIDE=1 MAX_DEPTH=256 RIGHT_KEYS=1 MARGINS=1 UNIQUENESS=1
// variant: LAYERS=1 STRIDE=2 MAX_DEPTH=2048 RIGHT_KEYS=0 MARGINS=0 UNIQUENESS=0
#include "gpu/unroll.glsl"
#include "stereo/volume.glsl"
#include "stereo/winner.glsl"

const int pixels = 128;
layout(local_size_x = pixels) in;

// The part of the volume to decide.
uniform ivec2 kept_origin;
uniform ivec2 kept_size;
layout(std430) readonly buffer Costs { uvec4 costs[]; };
layout(std430) readonly buffer CostWords { uint cost_words[]; };

// Cells are compared in groups of 16. A pixel of the right image meets a group along a diagonal, which spans
// this many more pixels of the left image.
const int slant = 16 / STRIDE - 1;

// Sums as pairs of 16 bits, between rows of the largest cost. An odd length of row spreads the banks.
const int row_length = 33;
shared uint pairs[(slant + pixels + slant) * row_length];
const int right_span = pixels + MAX_DEPTH / STRIDE;
shared uint nearby_right_keys[right_span];

void sum_layers(ivec2 corner, int first_cell) {
    int group = int(gl_LocalInvocationIndex % 4u);
    int cell = min(first_cell + 16 * group, depth - 16);
    for (int round = 0; round < 4; ++round) {
        int pixel = int(gl_LocalInvocationIndex / 4u) + round * (pixels / 4);
        uint index = volume_index(ivec2(min(corner.x + pixel, size.x - 1), corner.y), 16, cell / 16);
        // The even cells are what is left of the whole words' sum, which saves masking them.
        uvec4 whole = uvec4(0u);
        uvec4 odd = uvec4(0u);
        for (int layer = 0; layer < LAYERS; ++layer) {
            uvec4 words = costs[index + uint(layer) * layer_length(16)];
            whole += words;
            odd += (words >> 8) & pair_mask;
        }
        uvec4 even = whole - (odd << 8);
        for (int i = 0; i < 4; ++i) {
            pairs[(slant + pixel) * row_length + 8 * group + 2 * i] = even[i];
            pairs[(slant + pixel) * row_length + 8 * group + 2 * i + 1] = odd[i];
        }
    }
}

int pair_of(int k) {
    return 2 * (k / 4) + (k & 1);
}

// Of cell k of a group, with k for its index.
uint key_in_group(int pixel, int group, int k) {
    uint pair = pairs[(slant + pixel) * row_length + 8 * group + pair_of(k)];
    return (bitfieldExtract(pair, 8 * (k & 2), 16) << index_bits) + uint(k);
}

// Makes this invocation's cells from `first` to `end` cost too much to be selected.
void exclude(int first, int end) {
    for (int k = first; k < end; ++k)
        pairs[(slant + int(gl_LocalInvocationIndex)) * row_length + pair_of(k)] |= 0xffffu << (8 * (k & 2));
}

void reduce_diagonal(int first_pixel, int group, int first_cell) {
    uint best = no_key;
    for (int k = 0; k < 16; ++k)
        best = min(best, key_in_group(first_pixel + k / STRIDE, group, k));
    int cell = first_cell + 16 * group;
    atomicMin(nearby_right_keys[first_pixel + (depth - cell) / STRIDE - 1], best + uint(cell));
}

uint cost_at(ivec2 position, int cell) {
    uint sum = 0u;
    for (int layer = 0; layer < LAYERS; ++layer) {
        uint word = cost_words[volume_index(position, 4, cell / 4) + uint(layer) * layer_length(4)];
        sum += bitfieldExtract(word, 8 * (cell % 4), 8);
    }
    return sum;
}

void main() {
    int pixel = int(gl_LocalInvocationIndex);
    ivec2 corner = kept_origin + ivec2(gl_WorkGroupID.x * pixels, gl_WorkGroupID.y);
    bool wanted = int(gl_GlobalInvocationID.x) < kept_size.x;
#if RIGHT_KEYS
    for (int i = pixel; i < right_span; i += pixels)
        nearby_right_keys[i] = no_key;
    for (int i = pixel; i < slant * row_length; i += pixels)
        pairs[i] = pairs[(slant + pixels) * row_length + i] = ~0u;
#endif

    Ranking ranking = empty_ranking;
    for (int first_cell = 0; first_cell < depth; first_cell += 64) {
        int groups = min(depth - first_cell, 64) / 16;
        sum_layers(corner, first_cell);
        barrier();
        exclude(wanted ? count - first_cell : 0, 16 * groups);
        for (int group = 0; group < groups; ++group)
            for (int k = 0; k < 16; ++k)
                consider(ranking, key_in_group(pixel, group, k) + uint(first_cell + 16 * group));
#if RIGHT_KEYS
        barrier();
        for (int group = 0; group < groups; ++group)
            reduce_diagonal(pixel, group, first_cell);
        if (pixel % 16 < slant && pixel / 16 < groups)
            reduce_diagonal(-1 - pixel % 16, pixel / 16, first_cell);
#endif
        barrier();
    }
    if (wanted) {
        // Reading two cells again is cheaper than keeping track of them.
        ivec2 position = corner + ivec2(pixel, 0);
        int index = int(ranking.best & index_mask);
        ranking.below = cost_at(position, max(index - 1, 0)) << index_bits;
        ranking.above = cost_at(position, min(index + 1, count - 1)) << index_bits;
        store_disparity(ranking, origin + position, true);
    }

#if RIGHT_KEYS
    for (int i = pixel; i < right_span; i += pixels) {
        ivec2 position = origin + corner + ivec2(i + 1 - depth / STRIDE - (minimum >> (STRIDE - 1)), 0);
        if (nearby_right_keys[i] >> index_bits < 0xffffu && inside(position, imageSize(right_keys)))
            imageAtomicMin(right_keys, position, nearby_right_keys[i]);
    }
#endif
}
