// Fills the coarse volume, which has a point for each block of 4x4 pixels and a cell for each run of 4
// disparities. A cell is the run's least cost at the block's pixel (1, 1). Anything 4 pixels wide covers such a
// pixel, and a mean over more would blend it with its background.
// variant: CENSUS_X=7 CENSUS_Y=9 COLOUR=1 INTERVAL=0 RUN_LANES=32
// variant: CENSUS_X=1 CENSUS_Y=1 COLOUR=0 INTERVAL=1 RUN_LANES=4
#include "stereo/rows.glsl"

#include "stereo/shared_rows.glsl"

// The volume's first column in the images.
uniform int first_x;

const int blocks = strip / 4;
// A byte for each cell, on its way into words.
shared uint cells[128 / RUN_LANES * blocks * RUN_LANES];

void main() {
    ivec2 first_block = ivec2(gl_WorkGroupID.y * (left_span / 4), gl_WorkGroupID.z);
    read_strips(4 * first_block + ivec2(first_x, 1));
    int left_x = 4 * first_block.x + first_x + int(gl_LocalInvocationID.y) * strip;
    for (int block = 0; block < blocks; ++block) {
        int x = 4 * block + 1;
        vec4 excess = exists(left_x + x) * seen_from(x) * excess_at(x);
        float least = min(min(excess.x, excess.y), min(excess.z, excess.w)) + neutral_cost;
        cells[(gl_LocalInvocationID.y * blocks + block) * RUN_LANES + gl_LocalInvocationID.x] =
            floatBitsToUint(least + rounding_offset);
    }
    barrier();

    int i = int(gl_LocalInvocationIndex);
    ivec2 block = first_block + ivec2(i / (RUN_LANES / 4), 0);
    int word = int(gl_WorkGroupID.x) * (RUN_LANES / 4) + i % (RUN_LANES / 4);
    uvec4 four = uvec4(cells[4 * i], cells[4 * i + 1], cells[4 * i + 2], cells[4 * i + 3]);
    if (block.x < size.x && 4 * word < depth)
        costs[volume_index(block, 4, word)] = pack_low_bytes(uintBitsToFloat(four));
}
