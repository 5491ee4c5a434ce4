// Selection from a pixel's keys, which pass by once in the order of their disparities.
// The includer declares `minimum` and `count`.
#include "stereo/disparity.glsl"

uniform float uniqueness;
uniform bool subpixel;
layout(r32f) uniform writeonly image2D disparities;
layout(r32f) uniform writeonly image2D margins;
// For each pixel of the right image, the least key that points at it.
layout(r32ui) uniform uimage2D right_keys;

struct Contest {
    uint best;
    // The neighbours of `best`, and the best of all other keys.
    uint below, above, rival;
    // The latest key, and the best of those before it.
    uint latest, earlier;
};

const Contest no_contest = Contest(no_key - 1u, no_key, no_key, no_key, no_key, no_key);

// Written with mix, since compilers may turn conditionals into branches. What nobody reads costs nothing.
void consider(inout Contest contest, uint key) {
    bool follows_best = contest.latest == contest.best;
    bool wins = key < contest.best;
    contest.above = mix(contest.above, key, follows_best);
    // Of a key and the best before its neighbour, the dearer is a rival.
    bool is_neighbour = all(bvec2(follows_best, !wins));
    contest.rival = min(contest.rival, mix(max(key, contest.earlier), no_key, is_neighbour));
    contest.below = mix(contest.below, contest.latest, wins);
    contest.earlier = contest.best;
    contest.best = min(contest.best, key);
    contest.latest = key;
}

// Returns whether the pixel is known.
bool conclude(Contest contest, ivec2 position, bool plausible) {
    int index = int(contest.best & index_mask);
    vec4 costs = vec4(uvec4(contest.best, contest.below, contest.above, contest.rival) >> index_bits);
    float disparity = float(minimum + index);
    // Two lines of opposite slope through the three costs. `below` is dearer than the winner, or it had won.
    if (subpixel && index > 0 && index < count - 1)
        disparity += (costs.y - costs.z) / (2.0 * (max(costs.y, costs.z) - costs.x));
    bool known = plausible && (UNIQUENESS == 0 || costs.w - costs.x > uniqueness * costs.x);
    imageStore(disparities, position, vec4(known ? disparity : unknown));
#if MARGINS
    // In a range of two or three, the only rival may be padding.
    bool contested = int(contest.rival & index_mask) < count;
    imageStore(margins, position, vec4(contested ? (costs.w - costs.x) / (costs.w + 1.0) : 0.0));
#endif
    return known;
}
