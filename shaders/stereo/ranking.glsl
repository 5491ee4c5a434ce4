// Ranks a point's keys, which are seen once in the order of their disparities. `no_key` marks a gap in them.
#include "stereo/disparity.glsl"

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

float cost_of(uint key) {
    return float(key >> index_bits);
}
