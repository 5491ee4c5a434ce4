// Block matching without a volume. A workgroup has 128 columns of 15 rows, and takes 8 disparities a round:
// first each invocation slides the window's height down one column, for 4 disparities in the bytes of a word;
// then each slides its width along 8 pixels of a row, whose rankings stay in its registers.
// WIDE_SUMS is for windows whose sums can pass 16 bits.
// variant: WINDOW=11 WIDE_SUMS=0 RIGHT_KEYS=1 MARGINS=1 UNIQUENESS=1
// variant: WINDOW=51 WIDE_SUMS=1 RIGHT_KEYS=0 MARGINS=0 UNIQUENESS=0
#include "gpu/unroll.glsl"
uniform int minimum;
uniform int count;
#include "gpu/slice.glsl"
#include "stereo/winner.glsl"

layout(local_size_x = 256) in;

uniform usampler2D left_responses;
uniform usampler2D right_responses;
uniform int texture_threshold;

const int rows = 15;
const int columns = 128;
const int run = 8;
const int runs = (columns - WINDOW + 1) / run;
const int tall = rows + WINDOW - 1;

// Disparities 0 and 2, 1 and 3, 4 and 6, 5 and 7 as pairs of 16 bits. The odd row length spreads the banks.
shared uvec4 column_sums[rows][columns + 1];

// Of four bytes below 127 each, given 127 - a and b. The high bits of the result are to be ignored.
uint absolute_differences(uint inverted_a, uint b) {
    uint raised = inverted_a + b;
    uint b_is_larger = (raised >> 7) & 0x01010101u;
    return (raised ^ (b_is_larger * 0x7fu) ^ 0x7f7f7f7fu) + b_is_larger;
}

uint lefts[tall];

void sum_column(int column, int word, ivec2 right_start) {
    uvec2 differences[tall];
    uvec2 sum = uvec2(0u);
    for (int y = 0; y < tall; ++y) {
        uint rights = texelFetch(right_responses, right_start + ivec2(0, y), 0).x;
        uint bytes = absolute_differences(lefts[y], rights);
        differences[y] = uvec2(bytes, bytes >> 8) & 0x007f007fu;
        sum += differences[y];
        if (y >= WINDOW - 1) {
            int row = max(y - WINDOW + 1, 0);
            if (word == 0)
                column_sums[row][column].xy = sum;
            else
                column_sums[row][column].zw = sum;
            sum -= differences[row];
        }
    }
}

struct WindowSums {
    uvec4 pairs;
    // Once the low halves may carry into the high ones, those need a sum of their own.
    uvec4 highs;
};

void add(inout WindowSums sums, uvec4 pairs, uint sign) {
    sums.pairs += sign * pairs;
    sums.highs += sign * (pairs >> 16);
}

uint window_sum(WindowSums sums, int disparity) {
    int pair = 2 * (disparity / 4) + (disparity & 1);
#if WIDE_SUMS
    return (disparity & 2) != 0 ? sums.highs[pair] : sums.pairs[pair] - (sums.highs[pair] << 16);
#else
    return (disparity & 2) != 0 ? sums.pairs[pair] >> 16 : sums.pairs[pair] & 0xffffu;
#endif
}

WindowSums first_window(int row, int first_column) {
    WindowSums sums = WindowSums(uvec4(0u), uvec4(0u));
    for (int x = 0; x < WINDOW - 1; ++x)
        add(sums, column_sums[row][first_column + x], 1u);
    return sums;
}

void main() {
    ivec2 corner = work_group().xy * ivec2(runs * run, rows);
    int last_x = textureSize(left_responses, 0).x - 1;
    int column = int(gl_LocalInvocationIndex % columns);
    int word = int(gl_LocalInvocationIndex / columns);
    int left_x = corner.x + column - WINDOW / 2;
    for (int y = 0; y < tall; ++y) {
        uint response = texelFetch(left_responses, ivec2(clamp(left_x, 0, last_x), corner.y + y), 0).x;
        lefts[y] = (127u - (response & 0xffu)) * 0x01010101u;
    }

    int row = int(gl_LocalInvocationIndex % 16u);
    int first_column = int(gl_LocalInvocationIndex / 16u) * run;
    bool has_run = row < rows && first_column < runs * run;

    // Column 0 has no response, so matching against it measures the texture.
    uint textured = 0u;
    sum_column(column, word, ivec2(0, corner.y));
    barrier();
    if (has_run) {
        WindowSums sums = first_window(row, first_column);
        for (int x = 0; x < run; ++x) {
            add(sums, column_sums[row][first_column + x + WINDOW - 1], 1u);
            textured |= window_sum(sums, 0) >= uint(texture_threshold) ? 1u << x : 0u;
            add(sums, column_sums[row][first_column + x], ~0u);
        }
    }

    Ranking rankings[run];
    for (int x = 0; x < run; ++x)
        rankings[x] = empty_ranking;
    for (int first = 0; first < count; first += 8) {
        barrier();
        sum_column(column, word, ivec2(clamp(left_x - minimum - first - 4 * word, 0, last_x), corner.y));
        barrier();
        if (!has_run)
            continue;
        WindowSums sums = first_window(row, first_column);
        for (int x = 0; x < run; ++x) {
            add(sums, column_sums[row][first_column + x + WINDOW - 1], 1u);
            for (int d = 0; d < 8; ++d) {
                uint index = mix(0x80000000u, uint(first + d), first + d < count);
                consider(rankings[x], (window_sum(sums, d) << index_bits) + index);
            }
            add(sums, column_sums[row][first_column + x], ~0u);
        }
    }

    for (int x = 0; x < run; ++x) {
        ivec2 position = corner + ivec2(first_column + x, row);
        if (has_run && inside(position, imageSize(disparities)) &&
            store_disparity(rankings[x], position, (textured >> x & 1u) != 0u)) {
#if RIGHT_KEYS
            // Only each left pixel's best key is offered to the right image's pixel.
            ivec2 match = position - ivec2(minimum + int(rankings[x].best & index_mask), 0);
            if (inside(match, imageSize(right_keys)))
                imageAtomicMin(right_keys, match, rankings[x].best);
#endif
        }
    }
}
