// Ranks costs eight at a time, in a quarter of the instructions that ranking.glsl takes: it keeps the best
// group whole, and of all other costs only the two beside that group and the least on each side.
// Costs come in pairs, with `half_exponent`: cells 0 and 2, 1 and 3, 4 and 6, 5 and 7.
#include "stereo/pairs.glsl"

const uint no_costs = 0x7bff7bffu;

struct GroupRanking {
    // The best cost, above its group's first index.
    uint best;
    uvec4 group;
    // Each is a pair in the order of its disparities: the least and the nearest, or the nearest and the least.
    uint before, after;
    // What `before` becomes if the next group wins.
    uint seen;
};

const GroupRanking empty_group_ranking = GroupRanking(no_costs | 0xffffu, uvec4(no_costs), no_costs, no_costs, no_costs);

void consider(inout GroupRanking ranking, uvec4 group, uint first) {
    uint inner = lesser_half(least_of(least_of(group.y, group.z), straddle(group.x, group.w)));
    uint ends = splice(group.x, group.w);
    // Of cells 0 to 6, and of cells 1 to 7.
    uint all_but_one = least_of(ends, inner);
    uint least = lesser_half(all_but_one);

    bool follows_best = (ranking.best & 0xffffu) + 8u == first;
    ranking.after = mix(least_of(ranking.after, splice(no_costs, least)), splice(ends, all_but_one), follows_best);
    uint key = splice(first, least);
    bool wins = key < ranking.best;
    ranking.group = mix(ranking.group, group, bvec4(wins));
    ranking.before = mix(ranking.before, ranking.seen, wins);
    ranking.seen = splice(least_of(all_but_one, ranking.best >> 16), ends);
    ranking.best = min(ranking.best, key);
}

// A cost above `largest` is padding.
uint key_of(uint pair, int which, int index, uint largest) {
    uint cost = bitfieldExtract(pair - half_exponent, 16 * which, 16);
    return mix(no_key, (cost << index_bits) + uint(index), cost <= largest);
}

// Of the second best, only the cost is kept: its index may be that of another cell on the same side.
Ranking finish(GroupRanking groups, uint largest) {
    int first = int(groups.best & 0xffffu);
    uint after = mix(groups.after, no_costs, first + 8 >= count);
    Ranking ranking = empty_ranking;
    consider(ranking, key_of(groups.before, 0, 0, largest));
    consider(ranking, key_of(groups.before, 1, first - 1, largest));
    for (int k = 0; k < 8; ++k)
        consider(ranking, key_of(groups.group[2 * (k / 4) + (k & 1)], k / 2 & 1, first + k, largest));
    consider(ranking, key_of(after, 0, first + 8, largest));
    consider(ranking, key_of(after, 1, first + 9, largest));
    return ranking;
}
