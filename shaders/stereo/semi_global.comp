// Semi-global matching: several paths in one dispatch, each into its own layer of the result.
// A team of lanes walks one line.
// variant: LANES=32 WORDS=1
// variant: LANES=16 WORDS=2
// variant: LANES=128 WORDS=4
// variant: LANES=4 WORDS=4 FEW_REGISTERS=1
#include "stereo/path_step.glsl"
#include "stereo/stretch.glsl"

uniform int first_path;
layout(std430) restrict readonly buffer Costs { Words costs[]; };
layout(std430) restrict readonly buffer Jumps { uint jumps[]; };
layout(std430) restrict writeonly buffer Paths { Words paths[]; };

// A step depends on the one before, but its loads do not: they are issued a batch ahead.
#ifdef FEW_REGISTERS
const int batch = 1;
#else
const int batch = 8;
#endif

struct Step {
    uint index;
    Words costs;
    uint jumps;
};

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
    joins_below = lane_index() > 0;
    joins_above = lane_index() < LANES - 1;
    for (int i = 0; i < WORDS; ++i) {
        carried[i] = uvec2(half_exponent);
        padding[i] = split_pairs(padding_mask(4 * (lane_index() * WORDS + i)));
    }

    // To fill whole batches, a line repeats its first pixel. The penalty there is 0, so each repeat gives the
    // same result.
    int batches = (length + batch - 1) / batch;
    Stretch stretch = own_stretch(path, batches, batch);
    if (stretch.end <= 0)
        return;
    int cursor = last - ((batches - stretch.begin) * batch - 1) * stride;
    Step prefetched[batch];
    for (int done = stretch.begin - 1; done < stretch.end; ++done) {
        Step current[batch] = prefetched;
        for (int i = 0; i < batch; ++i, cursor += stride) {
            int pixel = start + sign * clamp(cursor, first, last);
            uint index = uint(pixel * elements + element);
            prefetched[i] = Step(index, costs[index], jumps[path / 4 * pixels + pixel]);
        }
        if (done < stretch.begin)
            continue;
        for (int i = 0; i < batch; ++i) {
            uint jump_penalty = (current[i].jumps >> (8 * (path & 3))) & 0xffu;
            current[i].costs = advance(widen(current[i].costs), jump_penalty);
        }
        if (lane_index() < elements && done >= stretch.first_kept)
            for (int i = 0; i < batch; ++i)
                paths[layer + current[i].index] = current[i].costs;
    }
}
