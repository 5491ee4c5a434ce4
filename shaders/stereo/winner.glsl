// Turns a pixel's ranking into its disparity. The includer declares `minimum` and `count`.
#include "stereo/ranking.glsl"

uniform float uniqueness;
uniform bool subpixel;
layout(r32f) uniform writeonly image2D disparities;
layout(r32f) uniform writeonly image2D margins;
// For each pixel of the right image, the least key that points at it.
layout(r32ui) uniform uimage2D right_keys;

// Returns whether the pixel is known.
bool store_disparity(Ranking ranking, ivec2 position, bool plausible) {
    int index = int(ranking.best & index_mask);
    float best = cost_of(ranking.best), second_best = cost_of(ranking.second_best);
    float below = cost_of(ranking.below), above = cost_of(ranking.above);
    float disparity = float(minimum + index);
    // Two lines of opposite slope through the three costs. `below` costs more than the best, as ties go to it.
    if (subpixel && index > 0 && index < count - 1 && max(ranking.below, ranking.above) != no_key)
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
