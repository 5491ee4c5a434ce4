// One level of the sparse match that tells whether a pair's rows line up. A workgroup follows one corner down
// the pyramids; its invocations share out the places to try.
// variant: RADIUS=4
#include "gpu/unroll.glsl"

const int group_size = 128;
layout(local_size_x = group_size) in;

// The left picture's level, then the right one's.
uniform sampler2DArray pictures;
uniform ivec2 size;
uniform bool coarsest, finest;
// How far the coarsest level searches.
uniform ivec2 reach;
uniform float least_correlation, least_curvature, other_row_handicap;

struct Track {
    ivec2 point, shift;
    bool lost;
};
layout(std430) buffer Tracks { Track tracks[]; };
// The vertical shift of each, or infinity.
layout(std430) writeonly buffer RowShifts { float row_shifts[]; };

const uint nowhere = ~0u;
shared uint best_score, best_place;
// The scores of three places in the row above the match, and of three below.
shared float beside[6];

float brightness(ivec2 position, int layer) {
    return texelFetch(pictures, ivec3(position, layer), 0).r;
}

bool holds_window(ivec2 centre) {
    return inside(centre - RADIUS, max(size - 2 * RADIUS, 0));
}

// The determinant of the structure tensor over its trace: high only where both directions have detail.
float cornerness(ivec2 centre) {
    if (!holds_window(centre))
        return 0.0;
    vec3 tensor = vec3(0.0);
    for (int i = 0; i < 9; ++i) {
        ivec2 at = centre + ivec2(i % 3, i / 3) - 1;
        float dx = brightness(at + ivec2(1, 0), 0) - brightness(at - ivec2(1, 0), 0);
        float dy = brightness(at + ivec2(0, 1), 0) - brightness(at - ivec2(0, 1), 0);
        tensor += vec3(dx * dx, dx * dy, dy * dy);
    }
    float trace = tensor.x + tensor.z;
    return trace > 0.0 ? (tensor.x * tensor.z - tensor.y * tensor.y) / trace : 0.0;
}

// Zero-mean normalised correlation, plus 1; 0 where a window is flat or leaves its picture.
float likeness(ivec2 from, ivec2 to) {
    if (!holds_window(from) || !holds_window(to))
        return 0.0;
    // Relative to the centres, so that the sums do not cancel.
    vec2 centres = vec2(brightness(from, 0), brightness(to, 1)), sum = vec2(0.0), squares = vec2(0.0);
    float product = 0.0;
    for (int y = -RADIUS; y <= RADIUS; ++y)
        for (int x = -RADIUS; x <= RADIUS; ++x) {
            vec2 pair = vec2(brightness(from + ivec2(x, y), 0), brightness(to + ivec2(x, y), 1)) - centres;
            sum += pair;
            squares += pair * pair;
            product += pair.x * pair.y;
        }
    const float count = float((2 * RADIUS + 1) * (2 * RADIUS + 1));
    vec2 spread = squares - sum * sum / count;
    return spread.x * spread.y > 0.0 ? 1.0 + (product - sum.x * sum.y / count) * inversesqrt(spread.x * spread.y) : 0.0;
}

// Of the places from `low`, the first with the highest score above 0, or else `fallback`. They are scored as
// matches of `point`, or without one as corners. The whole workgroup must call it.
float find_best(bool has_point, ivec2 point, ivec2 low, ivec2 extent, ivec2 fallback, out ivec2 found) {
    barrier();
    if (gl_LocalInvocationIndex == 0u) {
        best_score = 0u;
        best_place = nowhere;
    }
    barrier();
    float own_score = 0.0;
    uint own_place = nowhere;
    for (int place = int(gl_LocalInvocationIndex); place < extent.x * extent.y; place += group_size * rolled_step()) {
        ivec2 at = low + ivec2(place % extent.x, place / extent.x);
        float score = has_point ? likeness(point, at) : cornerness(at);
        if (has_point && coarsest && abs(at.y - point.y) > 1)
            score -= other_row_handicap;
        if (score > own_score) {
            own_score = score;
            own_place = uint(place);
        }
    }
    // Positive floats are in the order of their bits.
    atomicMax(best_score, floatBitsToUint(own_score));
    barrier();
    if (floatBitsToUint(own_score) == best_score)
        atomicMin(best_place, own_place);
    barrier();
    found = best_place == nowhere ? fallback : low + ivec2(int(best_place) % extent.x, int(best_place) / extent.x);
    return uintBitsToFloat(best_score);
}

void main() {
    ivec2 cell = ivec2(gl_WorkGroupID.xy), cells = ivec2(gl_NumWorkGroups.xy);
    int index = cell.y * cells.x + cell.x;
    Track track = coarsest ? Track(ivec2(0), ivec2(0), false) : tracks[index];

    ivec2 low = coarsest ? cell * size / cells : 2 * track.point - 2;
    ivec2 extent = coarsest ? (cell + 1) * size / cells - low : ivec2(6);
    ivec2 point, match;
    float strength = find_best(false, ivec2(0), low, track.lost ? ivec2(0) : extent, 2 * track.point, point);
    bool lost = track.lost || (coarsest && strength == 0.0);

    ivec2 around = point + 2 * track.shift, margin = coarsest ? reach : ivec2(2);
    float score = find_best(true, point, around - margin, lost ? ivec2(0) : 2 * margin + 1, around, match);
    lost = score < 1.0 + least_correlation;
    if (gl_LocalInvocationIndex == 0u)
        tracks[index] = Track(point, match - point, lost);
    int place = int(gl_LocalInvocationIndex);
    if (finest && !lost && place < 6)
        beside[place] = likeness(point, match + ivec2(place % 3 - 1, place / 3 * 2 - 1));
    barrier();
    if (!finest || place != 0)
        return;

    float above = max(max(beside[0], beside[1]), beside[2]), below = max(max(beside[3], beside[4]), beside[5]);
    float peak = score + (coarsest && abs(match.y - point.y) > 1 ? other_row_handicap : 0.0);
    float curvature = 2.0 * peak - above - below;
    bool is_sharp = !lost && max(above, below) < peak && curvature >= least_curvature;
    row_shifts[index] = is_sharp ? float(match.y - point.y) + (below - above) / (2.0 * curvature) : uintBitsToFloat(0x7f800000u);
}
