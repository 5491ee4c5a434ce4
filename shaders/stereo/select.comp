// Picks each pixel's disparity from the sum of a volume's layers, and with RIGHT_KEYS the right image's too.
// A workgroup has 128 pixels of a row. It reads 64 disparities at a time in the volume's order, and turns them
// in shared memory so that each invocation can walk through one pixel's.
// variant: LAYERS=4 STRIDE=1 MAX_DEPTH=256 RIGHT_KEYS=1 MARGINS=1
// variant: LAYERS=1 STRIDE=2 MAX_DEPTH=2048 RIGHT_KEYS=0 MARGINS=0
#pragma optionNV(unroll all)
#include "stereo/volume.glsl"
#include "stereo/winner.glsl"

const int pixels = 128;
layout(local_size_x = pixels) in;

// The part of the volume to decide.
uniform ivec2 kept_origin;
uniform ivec2 kept_size;
layout(std430) restrict readonly buffer Costs { uvec4 costs[]; };

// An odd length of row keeps the invocations in different banks.
shared uint pairs[pixels][33];
const int right_span = pixels + MAX_DEPTH / STRIDE + 1;
shared uint nearby_right_keys[right_span];

void sum_layers(ivec2 corner, int first_cell) {
    int quarter = int(gl_LocalInvocationIndex % 4u);
    int cell = min(first_cell + 16 * quarter, depth - 16);
    uvec4 even_padding, odd_padding;
    for (int i = 0; i < 4; ++i) {
        uvec2 padding = split_pairs(padding_mask(cell + 4 * i)) * 0x101u;
        even_padding[i] = padding.x;
        odd_padding[i] = padding.y;
    }
    for (int round = 0; round < 4; ++round) {
        int pixel = int(gl_LocalInvocationIndex / 4u) + round * (pixels / 4);
        uint index = volume_index(ivec2(min(corner.x + pixel, size.x - 1), corner.y), 16, cell / 16);
        uvec4 even = uvec4(0u);
        uvec4 odd = uvec4(0u);
        for (int layer = 0; layer < LAYERS; ++layer) {
            uvec4 words = costs[index + uint(layer) * layer_length(16)];
            even += words & pair_mask;
            odd += (words >> 8) & pair_mask;
        }
        for (int i = 0; i < 4; ++i) {
            pairs[pixel][8 * quarter + 2 * i] = even[i] | even_padding[i];
            pairs[pixel][8 * quarter + 2 * i + 1] = odd[i] | odd_padding[i];
        }
    }
}

void main() {
    int pixel = int(gl_LocalInvocationIndex);
    ivec2 corner = kept_origin + ivec2(gl_WorkGroupID.x * pixels, gl_WorkGroupID.y);
    bool wanted = int(gl_GlobalInvocationID.x) < kept_size.x;
    // In full-size pixels of the right image: where the first slot starts, and this pixel's match at index 0.
    int right_start = (STRIDE * (origin.x + corner.x) - minimum - (depth - 1)) & -STRIDE;
    int first_match = STRIDE * (origin.x + corner.x + pixel) - minimum - right_start;
#if RIGHT_KEYS
    for (int i = pixel; i < right_span; i += pixels)
        nearby_right_keys[i] = no_key;
#endif

    Contest contest = no_contest;
    for (int first_cell = 0; first_cell < depth; first_cell += 64) {
        sum_layers(corner, first_cell);
        barrier();
        for (int cell = first_cell; wanted && cell < min(first_cell + 64, depth); cell += 16)
            for (int k = 0; k < 16; ++k) {
                uint pair = pairs[pixel][(cell - first_cell) / 2 + 2 * (k / 4) + (k & 1)];
                uint key = (((k & 2) == 0 ? pair & 0xffffu : pair >> 16) << index_bits) + uint(cell + k);
                consider(contest, key);
#if RIGHT_KEYS
                atomicMin(nearby_right_keys[(first_match - cell - k) >> (STRIDE - 1)], key);
#endif
            }
        barrier();
    }
    if (wanted)
        conclude(contest, origin + corner + ivec2(pixel, 0), true);

#if RIGHT_KEYS
    for (int i = pixel; i < right_span; i += pixels) {
        ivec2 position = ivec2((right_start >> (STRIDE - 1)) + i, origin.y + corner.y);
        if (nearby_right_keys[i] != no_key && inside(position, imageSize(right_keys)))
            imageAtomicMin(right_keys, position, nearby_right_keys[i]);
    }
#endif
}
