// Fills a volume with the matching costs of every disparity.
// variant: CENSUS_X=9 CENSUS_Y=7 COLOUR=1 INTERVAL=0 STRIDE=1 DIAGONAL=0 CAPPED=0 RUN_LANES=32
// variant: CENSUS_X=1 CENSUS_Y=1 COLOUR=0 INTERVAL=1 STRIDE=2 DIAGONAL=1 CAPPED=1 RUN_LANES=4
#include "stereo/rows.glsl"

#include "stereo/pooling.glsl"
#include "stereo/shared_rows.glsl"

void main() {
    ivec2 first_point = ivec2(gl_WorkGroupID.y * (left_span / STRIDE), gl_WorkGroupID.z);
    ivec2 corner = (first_point + ivec2(origin.x, 0)) * STRIDE;
    start_pooling();
    for (int row = 0; row < STRIDE; row += row_step()) {
        if (row > 0)
            barrier();
        read_strips(corner + ivec2(0, row));
        pool_row(corner.x + int(gl_LocalInvocationID.y) * strip, row);
    }

    int run = int(gl_GlobalInvocationID.x);
    ivec2 point = first_point + ivec2(gl_LocalInvocationID.y * strip_points, 0);
    int wanted = 4 * run < depth ? size.x - point.x : 0;
    uint index = volume_index(point, 4, run);
    for (int i = 0; i < strip_points; ++i, index += uint(depth) / 4u) {
        uint cells = pooled_cells(i);
        if (i < wanted)
            costs[index] = cells;
    }
}
