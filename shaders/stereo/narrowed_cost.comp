// Fills a narrowed volume with matching costs. A workgroup has one tile, and an invocation one run of one row
// of points. Neighbouring invocations have neighbouring rows, which a texture keeps close together.
// variant: CENSUS_X=9 CENSUS_Y=7 COLOUR=1 INTERVAL=0 STRIDE=1 DIAGONAL=0 CAPPED=1
// variant: CENSUS_X=1 CENSUS_Y=1 COLOUR=0 INTERVAL=1 STRIDE=2 DIAGONAL=1 CAPPED=1
// variant: CENSUS_X=7 CENSUS_Y=9 COLOUR=1 INTERVAL=0 STRIDE=2 DIAGONAL=0 CAPPED=1 FEW_REGISTERS=1
#include "stereo/rows.glsl"

#include "stereo/pooling.glsl"
#include "stereo/shortlist.glsl"

layout(local_size_x = tile_points, local_size_y = listed_runs) in;

// The odd length spreads the banks.
shared uvec4 shared_lefts[tile_pixels][strip + 1];

// The strips' row in the tile, and the first pixel of the right one.
int tile_row;
ivec2 first_right;

Feature read_left(int i) {
    return unpack_feature(shared_lefts[tile_row][i]);
}

Feature read_right(int i) {
    return unpack_feature(fetch_feature(right_features, first_right.x + i, first_right.y));
}

void main() {
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * tile_points;
    ivec2 first_pixel = (corner + ivec2(origin.x, 0)) * STRIDE;
    for (int round = 0; round < 2 * STRIDE; ++round) {
        int i = round * tile_points * listed_runs + int(gl_LocalInvocationIndex);
        shared_lefts[i / strip][i % strip] =
            fetch_feature(left_features, first_pixel.x + i % strip, first_pixel.y + i / strip);
    }
    int line = int(gl_LocalInvocationID.x), place = int(gl_LocalInvocationID.y);
    int right_x = first_pixel.x - minimum - 4 * run_in(shortlist_at(corner), place) - 3;
    note_seen(right_x);
    start_pooling();
    barrier();

    for (int row = 0; row < STRIDE; row += row_step()) {
        tile_row = line * STRIDE + row;
        first_right = ivec2(right_x, first_pixel.y + tile_row);
        for (int i = 0; i < right_strip; ++i)
            rights[i] = read_right(i);
        for (int i = 0; i < strip; ++i)
            lefts[i] = read_left(i);
        pool_row(first_pixel.x, row);
    }
    for (int i = 0; i < strip_points; ++i)
        costs[volume_index(corner + ivec2(i, line), 4, place)] = pooled_cells(i);
}
