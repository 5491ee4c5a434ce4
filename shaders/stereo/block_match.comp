// Block matching without a volume. A workgroup has 128 columns of 15 rows, and takes 8 disparities a round:
// first each invocation slides the window's height down one column, for 4 disparities in the bytes of a word;
// then each slides its width along 8 pixels of a row, whose rankings stay in its registers.
// WIDE_SUMS is for windows whose sums are too large for pairs.glsl, and SHORT_COLUMNS for those whose
// columns sum to less than 1023.
// variant: WINDOW=9 WIDE_SUMS=0 SHORT_COLUMNS=1 RIGHT_KEYS=1 MARGINS=1 UNIQUENESS=1
// variant: WINDOW=9 WIDE_SUMS=0 SHORT_COLUMNS=1 RIGHT_KEYS=1 MARGINS=1 UNIQUENESS=1 FEW_REGISTERS=1
// variant: WINDOW=51 WIDE_SUMS=1 SHORT_COLUMNS=0 RIGHT_KEYS=0 MARGINS=0 UNIQUENESS=0
#include "gpu/unroll.glsl"
uniform int minimum;
uniform int count;
#include "gpu/slice.glsl"
#include "stereo/winner.glsl"

#include "stereo/group_ranking.glsl"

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
shared uvec2 column_sums[rows][columns + 1][2];

#include "stereo/block_columns.glsl"

struct WindowSums {
    uvec4 pairs;
    // Once the low halves may carry into the high ones, those need a sum of their own.
    uvec4 highs;
};

void add(inout WindowSums sums, int row, int column, uint sign) {
    uvec4 pairs = uvec4(column_sums[row][column][0], column_sums[row][column][1]);
    sums.pairs += sign * pairs;
    sums.highs += sign * (pairs >> 16);
}

uint window_sum(WindowSums sums, int disparity) {
    int pair = 2 * (disparity / 4) + (disparity & 1);
    return (disparity & 2) != 0 ? sums.highs[pair] : sums.pairs[pair] - half_exponent - (sums.highs[pair] << 16);
}

#if WIDE_SUMS
Ranking rankings[run];

void rank(int x, WindowSums sums, int first) {
    for (int d = 0; d < 8; ++d)
        consider(rankings[x], mix(no_key, (window_sum(sums, d) << index_bits) + uint(first + d), first + d < count));
}

Ranking ranking_of(int x) {
    return rankings[x];
}
#else
GroupRanking rankings[run];

void rank(int x, WindowSums sums, int first) {
    consider(rankings[x], sums.pairs, uint(first));
}

Ranking ranking_of(int x) {
    return finish(rankings[x], uint(WINDOW) * largest_column);
}
#endif

WindowSums first_window(int row, int first_column) {
    WindowSums sums = WindowSums(uvec4(half_exponent), uvec4(0u));
    for (int x = 0; x < WINDOW - 1; ++x)
        add(sums, row, first_column + x, 1u);
    return sums;
}

void main() {
    ivec2 corner = work_group().xy * ivec2(runs * run, rows);
    int column = int(gl_LocalInvocationIndex / 2u);
    int word = int(gl_LocalInvocationIndex % 2u);
    int left_x = corner.x + column - WINDOW / 2;
    read_lefts(left_x, corner.y);

    int row = int(gl_LocalInvocationIndex % 16u);
    int first_column = int(gl_LocalInvocationIndex / 16u) * run;
    bool has_run = row < rows && first_column < runs * run;

    // Column 0 has no response, so matching against it measures the texture.
    uint textured = 0u;
    read_rights(0, corner.y);
    sum_column(column, word, 0u);
    read_rights(left_x - minimum - 4 * word, corner.y);
    barrier();
    if (has_run) {
        WindowSums sums = first_window(row, first_column);
        for (int x = 0; x < run; ++x) {
            add(sums, row, first_column + x + WINDOW - 1, 1u);
            textured |= window_sum(sums, 0) >= uint(texture_threshold) ? 1u << x : 0u;
            add(sums, row, first_column + x, ~0u);
        }
    }

    for (int x = 0; x < run; ++x)
#if WIDE_SUMS
        rankings[x] = empty_ranking;
#else
        rankings[x] = empty_group_ranking;
#endif
    for (int first = 0; first < count; first += 8) {
        barrier();
        int own_first = first + 4 * word;
        uint padding = mix(~0u << (8 * clamp(count - own_first, 0, 3)), 0u, count - own_first >= 4);
        sum_column(column, word, padding);
        // The next round's reads are under way while this one is ranked.
        read_rights(left_x - minimum - own_first - 8, corner.y);
        barrier();
        if (!has_run)
            continue;
        WindowSums sums = first_window(row, first_column);
        for (int x = 0; x < run; ++x) {
            add(sums, row, first_column + x + WINDOW - 1, 1u);
            rank(x, sums, first);
            add(sums, row, first_column + x, ~0u);
        }
    }

    for (int x = 0; x < run; ++x) {
        ivec2 position = corner + ivec2(first_column + x, row);
        Ranking ranking = ranking_of(x);
        if (has_run && inside(position, imageSize(disparities)) &&
            store_disparity(ranking, position, (textured >> x & 1u) != 0u)) {
#if RIGHT_KEYS
            // Only each left pixel's best key is offered to the right image's pixel.
            ivec2 match = position - ivec2(minimum + int(ranking.best & index_mask), 0);
            if (inside(match, imageSize(right_keys)))
                imageAtomicMin(right_keys, match, ranking.best);
#endif
        }
    }
}
