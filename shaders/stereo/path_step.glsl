// One step along a path of semi-global matching (Hirschmueller), by a team of lanes that each have WORDS words
// of four cells.
#include "gpu/unroll.glsl"
#include "stereo/pairs.glsl"
#include "stereo/volume.glsl"

// For a cell that a line does not have: more than any path cost and a jump.
const uint unreached = half_exponent + 0x02000200u;

#define LANE_VALUE uint
#include "stereo/lanes.glsl"

#if WORDS == 1
#define Words uint
#define widen(words) uvec4(words, 0, 0, 0)
#elif WORDS == 2
#define Words uvec2
#define widen(words) uvec4(words, 0, 0)
#else
#define Words uvec4
#define widen(words) words
#endif

uniform int step_penalty;

// The path costs at the last pixel: for each word, cells 0 and 2 in x, and 1 and 3 in y.
uvec2 carried[WORDS];
// Cells of padding cost 255, which no real path cost exceeds.
uvec2 padding[WORDS];
// Whether the neighbouring lanes have the neighbouring disparities.
bool joins_below, joins_above;

Words advance(uvec4 words, uint jump_penalty) {
    uint least = least_of(carried[0].x, carried[0].y);
    for (int i = 1; i < WORDS; ++i)
        least = least_of(least, least_of(carried[i].x, carried[i].y));
    // With equal halves, a pair sorts as one integer.
    least = exchange(carried[0].x, carried[WORDS - 1].y, lesser_half(least));
    uint below = last_of_lane_below(1);
    uint above = first_of_lane_above(1);
    below = mix(unreached, below, joins_below);
    above = mix(unreached, above, joins_above);

    uint step = uint(step_penalty) * 0x10001u;
    uint jump = jump_penalty * 0x10001u + half_exponent;
    uint drop = least - half_exponent;
    for (int i = 0; i < WORDS; ++i) {
        uvec2 old = carried[i];
        uint next = i + 1 < WORDS ? carried[min(i + 1, WORDS - 1)].x : above;
        uvec2 beside = uvec2(least_of(straddle(below, old.y), old.y), least_of(old.x, straddle(old.x, next)));
        uvec2 cost = split_pairs(words[i]) | padding[i];
        for (int k = 0; k < 2; ++k)
            carried[i][k] = cost[k] + least_of(least_of(old[k], beside[k] + step) - drop, jump);
        below = old.y;
        words[i] = (carried[i].x & pair_mask) | ((carried[i].y << 8) & ~pair_mask);
    }
    return Words(words);
}
