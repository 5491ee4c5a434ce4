// Semi-global matching (Hirschmueller): every path in one dispatch, each into its own layer of the result.
// A team of lanes walks one line, with WORDS words of four cells in each lane. Diagonals wrap around the sides,
// so that all lines of a path are equally long. Path costs saturate at 255.
// variant: LANES=32 WORDS=1
// variant: LANES=32 WORDS=2
// variant: LANES=128 WORDS=4
#pragma optionNV(unroll all)
#include "stereo/paths.glsl"
#include "stereo/volume.glsl"

// All arithmetic is on pairs of 16-bit integers. With this bit set they are also normal half floats, which
// sort as the integers do, so hardware for halves can find two minima at once.
const uint lift = 0x40004000u;
const uint saturated = lift | pair_mask;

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
// `lift`, with the highest cost for the padding.
uvec2 cost_bits[WORDS];

// The high half of one pair, and the low half of the next.
uint straddle(uint lower, uint upper) {
    return (lower >> 16) | (upper << 16);
}

Words advance(uvec4 words, uint jump_penalty) {
    uint least = least_of(carried[0].x, carried[0].y);
    for (int i = 1; i < WORDS; ++i)
        least = least_of(least, least_of(carried[i].x, carried[i].y));
    least = trade(carried[0].x, carried[WORDS - 1].y, least_of(least, straddle(least, least)));
    uint below = last_of_lane_below(1);
    uint above = first_of_lane_above(1);
    below = lane_index() == 0 ? saturated : below;
    above = lane_index() == LANES - 1 ? saturated : above;

    uint step = uint(step_penalty) * 0x10001u;
    uint jumped = least + jump_penalty * 0x10001u;
    for (int i = 0; i < WORDS; ++i) {
        uvec2 old = carried[i];
        uint next = i + 1 < WORDS ? carried[min(i + 1, WORDS - 1)].x : above;
        uvec2 beside = uvec2(least_of(straddle(below, old.y), old.y), least_of(old.x, straddle(old.x, next)));
        uvec2 cost = split_pairs(words[i]) | cost_bits[i];
        for (int k = 0; k < 2; ++k) {
            uint cheapest = least_of(least_of(old[k], beside[k] + step), jumped);
            carried[i][k] = least_of(cost[k] + cheapest - least, saturated);
        }
        below = old.y;
        words[i] = (carried[i].x & pair_mask) | ((carried[i].y << 8) & ~pair_mask);
    }
    return Words(words);
}

void main() {
    int path = int(gl_WorkGroupID.y);
    ivec2 direction = path_direction(path);
    bool horizontal = direction.y == 0;
    int lines = horizontal ? size.y : size.x;
    int length = horizontal ? size.x : size.y;
    if (int(gl_WorkGroupID.x) * (group_size / LANES) >= lines)
        return;

    // Spare teams and lanes read what their neighbours do, and write nothing.
    int elements = depth / (4 * WORDS);
    bool wanted = team_index() < lines && lane_index() < elements;
    int line = min(team_index(), lines - 1);
    int element = min(lane_index(), elements - 1);
    for (int i = 0; i < WORDS; ++i) {
        carried[i] = uvec2(lift);
        cost_bits[i] = lift | split_pairs(padding_mask(4 * (lane_index() * WORDS + i)));
    }
    int start = (path & 1) * (length - 1);
    ivec2 position = horizontal ? ivec2(start, line) : ivec2(line, start);
    uint layer = uint(path) * layer_length(4 * WORDS);
    int jump_layer = (path / 4) * size.x * size.y;

    Step coming[batch];
    for (int done = -batch; done < length; done += batch) {
        Step current[batch] = coming;
        for (int i = 0; i < batch; ++i) {
            // Past the line's end this reads pixels that are never used.
            int pixel = int(min(uint(position.y * size.x + position.x), uint(size.x * size.y - 1)));
            uint index = uint(pixel * elements + element);
            coming[i] = Step(index, costs[index], jumps[jump_layer + pixel]);
            position += direction;
            if (uint(position.x) >= uint(size.x))
                position.x -= direction.x * size.x;
        }
        if (done < 0)
            continue;
        for (int i = 0; i < batch; ++i) {
            Words result = advance(widen(current[i].costs), bitfieldExtract(current[i].jumps, 8 * (path & 3), 8));
            if (wanted && done + i < length)
                paths[layer + current[i].index] = result;
        }
    }
}
