// The four paths of semi-global matching through a narrowed volume, each into its own layer of the result.
// A team walks one line, with a lane for each place on the shortlists.
// variant: LANES=8 WORDS=1 STRIDE=1
// variant: LANES=8 WORDS=1 STRIDE=2
// variant: LANES=8 WORDS=1 STRIDE=2 FEW_REGISTERS=1
#include "stereo/path_step.glsl"

#include "stereo/paths.glsl"
#include "stereo/shortlist.glsl"
#include "stereo/stretch.glsl"

uniform int first_path;
layout(std430) restrict readonly buffer Costs { uint costs[]; };
layout(std430) restrict readonly buffer Jumps { uint jumps[]; };
layout(std430) restrict writeonly buffer Paths { uint paths[]; };

// A step depends on the one before, but its loads do not: they are issued a batch ahead.
#ifdef FEW_REGISTERS
const int batch = 1;
#else
const int batch = tile_points;
#endif

// Hands each run's path costs to the lane that has it now. A new run can only be reached by a step or a jump.
void enter_tile(uvec4 previous, uvec4 shortlist) {
    int place = lane_index();
    int run = run_in(shortlist, place);
    int old_place = -1;
    for (int i = 0; i < listed_runs; ++i)
        old_place = mix(old_place, i, run_in(previous, i) == run);
    exchange(carried[0].x, carried[0].y, 0u);
    uvec2 handed = uvec2(first_of_lane(max(old_place, 0)), last_of_lane(max(old_place, 0)));
    carried[0] = mix(uvec2(unreached), handed, bvec2(old_place >= 0));
    padding[0] = split_pairs(padding_mask(4 * run));
    joins_below = run_in(shortlist, max(place - 1, 0)) == run - 1;
    joins_above = run_in(shortlist, min(place + 1, listed_runs - 1)) == run + 1;
}

void main() {
    int path = first_path + int(gl_WorkGroupID.y);
    ivec2 direction = path_direction(path);
    ivec2 extent = path < 2 ? size : size.yx;
    Stretch stretch = own_stretch(path, extent.x / batch, batch);
    // A workgroup's lines lie within one tile, so none is spare unless all are.
    if (int(gl_WorkGroupID.x) * (group_size / LANES) >= extent.y || stretch.end <= 0)
        return;
    ivec2 start = (path & 1) * (extent.x - 1) * abs(direction) + team_index() * abs(direction.yx);
    int first_pixel = start.y * size.x + start.x;
    int pixel_step = direction.y * size.x + direction.x;
    uint layer = uint(path) * layer_length(4);

    carried[0] = uvec2(half_exponent);
    uvec4 previous = uvec4(~0u), next_shortlist;
    uvec2 prefetched[batch];
    for (int done = (stretch.begin - 1) * batch; done < stretch.end * batch; done += batch) {
        uvec4 shortlist = next_shortlist;
        uvec2 current[batch] = prefetched;
        int ahead = min(done + batch, extent.x - batch);
        next_shortlist = shortlist_at(start + ahead * direction);
        for (int i = 0; i < batch; ++i) {
            int pixel = first_pixel + (ahead + i) * pixel_step;
            prefetched[i] = uvec2(costs[pixel * LANES + lane_index()], jumps[pixel]);
        }
        if (done < stretch.begin * batch)
            continue;
        if (done % tile_points == 0)
            enter_tile(previous, shortlist);
        previous = shortlist;
        for (int i = 0; i < batch; ++i)
            current[i].x = advance(widen(current[i].x), (current[i].y >> (8 * path)) & 0xffu);
        if (done >= stretch.first_kept * batch)
            for (int i = 0; i < batch; ++i)
                paths[layer + uint((first_pixel + (done + i) * pixel_step) * LANES + lane_index())] = current[i].x;
    }
}
