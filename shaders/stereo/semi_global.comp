// Semi-global matching (Hirschmueller): several paths in one dispatch, each into its own layer of the result.
// A team of lanes walks one line, with WORDS words of four cells in each lane.
// variant: LANES=32 WORDS=1
// variant: LANES=16 WORDS=2
// variant: LANES=128 WORDS=4
#include "gpu/unroll.glsl"
#include "stereo/volume.glsl"

// All arithmetic is on pairs of 16-bit integers. With this bit set they are also normal half floats, which
// sort as the integers do, so hardware for halves can find two minima at once.
const uint half_exponent = 0x40004000u;
const uint max_cost = half_exponent | pair_mask;

uint least_of(uint a, uint b) {
#if HAS_PACKED_HALVES
    return packFloat2x16(min(unpackFloat2x16(a), unpackFloat2x16(b)));
#else
    return min(a & 0xffffu, b & 0xffffu) | (min(a, b) & 0xffff0000u);
#endif
}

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

uniform int first_path;
uniform int step_penalty;
layout(std430) restrict readonly buffer Costs { Words costs[]; };
layout(std430) restrict readonly buffer Jumps { uint jumps[]; };
layout(std430) restrict writeonly buffer Paths { Words paths[]; };

// A step depends on the one before, but its loads do not: they are issued a batch ahead.
const int batch = HAS_SUBGROUPS != 0 ? 8 : 1;

struct Step {
    uint index;
    Words costs;
    uint jumps;
};

// The path costs at the last pixel: for each word, cells 0 and 2 in x, and 1 and 3 in y.
uvec2 carried[WORDS];
// Cells of padding cost 255, which no real path cost exceeds.
uvec2 padding[WORDS];

// The high half of one pair, and the low half of the next.
uint straddle(uint lower, uint upper) {
    return (lower >> 16) | (upper << 16);
}

Words advance(uvec4 words, uint jump_penalty) {
    uint least = least_of(carried[0].x, carried[0].y);
    for (int i = 1; i < WORDS; ++i)
        least = least_of(least, least_of(carried[i].x, carried[i].y));
    // With equal halves, a pair sorts as one integer.
    least = exchange(carried[0].x, carried[WORDS - 1].y, least_of(least, straddle(least, least)));
    uint below = last_of_lane_below(1);
    uint above = first_of_lane_above(1);
    below = mix(below, max_cost, lane_index() == 0);
    above = mix(above, max_cost, lane_index() == LANES - 1);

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

// A line is the pixels from `first` to `last` in steps of `stride`, in the order that they are stored. A
// diagonal thus leaves the volume at one side and comes back at the other, and all lines of a path are about
// as long.
void main() {
    // The order of paths.glsl. An odd path is the one before it, with the volume turned upside down.
    int path = first_path + int(gl_WorkGroupID.y);
    int pixels = size.x * size.y;
    int stride = path < 2 ? 1 : max(size.x + (path < 4 ? 0 : path < 6 ? 1 : -1), 1);
    int lines = path < 2 ? size.y : min(stride, pixels);
    int length = path < 2 ? size.x : (pixels + stride - 1) / stride;
    if (int(gl_WorkGroupID.x) * (group_size / LANES) >= lines)
        return;

    // Spare teams repeat the last line's work.
    int line = min(team_index(), lines - 1);
    int first = path < 2 ? line * size.x : line;
    int last = path < 2 ? first + size.x - 1 : first + (pixels - 1 - first) / stride * stride;
    int sign = 1 - 2 * (path & 1);
    int start = (path & 1) * (pixels - 1);

    int elements = depth / (4 * WORDS);
    int element = min(lane_index(), elements - 1);
    uint layer = uint(path) * layer_length(4 * WORDS);
    for (int i = 0; i < WORDS; ++i) {
        carried[i] = uvec2(half_exponent);
        padding[i] = split_pairs(padding_mask(4 * (lane_index() * WORDS + i)));
    }

    // To fill whole batches, a line repeats its first pixel. The penalty there is 0, so each repeat gives the
    // same result.
    int batches = (length + batch - 1) / batch;
    int cursor = last - (batches * batch - 1) * stride;
    Step prefetched[batch];
    for (int done = -1; done < batches; ++done) {
        Step current[batch] = prefetched;
        for (int i = 0; i < batch; ++i, cursor += stride) {
            int pixel = start + sign * clamp(cursor, first, last);
            uint index = uint(pixel * elements + element);
            prefetched[i] = Step(index, costs[index], jumps[path / 4 * pixels + pixel]);
        }
        if (done < 0)
            continue;
        for (int i = 0; i < batch; ++i) {
            uint jump_penalty = (current[i].jumps >> (8 * (path & 3))) & 0xffu;
            current[i].costs = advance(widen(current[i].costs), jump_penalty);
        }
        if (lane_index() < elements)
            for (int i = 0; i < batch; ++i)
                paths[layer + current[i].index] = current[i].costs;
    }
}
