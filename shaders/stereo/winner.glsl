// Selection from a pixel's keys, which are seen once in the order of their disparities.
// The includer declares `minimum` and `count`.
#include "stereo/disparity.glsl"

uniform float uniqueness;
uniform bool subpixel;
layout(r32f) uniform writeonly image2D disparities;
layout(r32f) uniform writeonly image2D margins;
// For each pixel of the right image, the least key that points at it.
layout(r32ui) uniform uimage2D right_keys;

struct Ranking {
    uint best;
    // The neighbours of `best`, and the best of all other keys.
    uint below, above, second_best;
    // The latest key, and the best of those before it.
    uint latest, earlier;
};

const Ranking empty_ranking = Ranking(no_key - 1u, no_key, no_key, no_key, no_key, no_key);

// Written with mix, since compilers may turn conditionals into branches. Unread members are optimised away.
void consider(inout Ranking ranking, uint key) {
    bool follows_best = ranking.latest == ranking.best;
    bool wins = key < ranking.best;
    ranking.above = mix(ranking.above, key, follows_best);
    // Of a key and the best before its neighbour, the costlier may be the second best.
    bool is_neighbour = all(bvec2(follows_best, !wins));
    ranking.second_best = min(ranking.second_best, mix(max(key, ranking.earlier), no_key, is_neighbour));
    ranking.below = mix(ranking.below, ranking.latest, wins);
    ranking.earlier = ranking.best;
    ranking.best = min(ranking.best, key);
    ranking.latest = key;
}

// Returns whether the pixel is known.
bool store_disparity(Ranking ranking, ivec2 position, bool plausible) {
    int index = int(ranking.best & index_mask);
    float best = float(ranking.best >> index_bits), second_best = float(ranking.second_best >> index_bits);
    float below = float(ranking.below >> index_bits), above = float(ranking.above >> index_bits);
    float disparity = float(minimum + index);
    // Two lines of opposite slope through the three costs. `below` costs more than the best, as ties go to it.
    if (subpixel && index > 0 && index < count - 1)
        disparity += (below - above) / (2.0 * (max(below, above) - best));
    bool known = plausible && (UNIQUENESS == 0 || second_best - best > uniqueness * best);
    imageStore(disparities, position, vec4(known ? disparity : unknown));
#if MARGINS
    // In a range of two or three, the second best may be padding.
    bool has_second_best = int(ranking.second_best & index_mask) < count;
    imageStore(margins, position, vec4(has_second_best ? (second_best - best) / (second_best + 1.0) : 0.0));
#endif
    return known;
}
