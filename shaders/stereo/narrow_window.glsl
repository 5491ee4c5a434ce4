// A narrow, square WINDOW that slides down a volume. An invocation has RUN pixels in each of SEGMENT rows,
// ELEMENT cells of each, and 16 integer sums for each pixel of a row. It reads the window's whole width at each
// step, so no partial sum goes to memory.
#include "gpu/unroll.glsl"
#include "stereo/volume.glsl"

layout(local_size_x = LANES, local_size_y = 64 / LANES) in;

const int radius = WINDOW / 2;
const float window_share = 1.0 / (WINDOW * WINDOW);

ivec4 sums[RUN][4];
int element;
ivec2 corner;
int end_row;

// The includer's: adds to `prefix` what a step of the window brings at this position.
void accumulate(inout ivec4 prefix[4], ivec2 position);

// Returns whether the invocation has any work.
bool start_sliding() {
    element = int(gl_GlobalInvocationID.x);
    corner = ivec2(gl_GlobalInvocationID.yz) * ivec2(RUN, SEGMENT);
    end_row = min(corner.y + SEGMENT, size.y);
    for (int x = 0; x < RUN; ++x)
        for (int i = 0; i < 4; ++i)
            sums[x][i] = ivec4(0);
    return ELEMENT * element < depth && corner.x < size.x;
}

// Whether a row leaves as row `y` enters.
bool window_is_full(int y) {
    return y > corner.y + radius;
}

// Each pixel's part of the row is the difference of two prefix sums.
void add_row(int y) {
    ivec4 prefix[4] = {ivec4(0), ivec4(0), ivec4(0), ivec4(0)};
    for (int x = 0; x < RUN + WINDOW - 1; ++x) {
        if (x < RUN)
            for (int i = 0; i < 4; ++i)
                sums[min(x, RUN - 1)][i] -= prefix[i];
        accumulate(prefix, ivec2(corner.x + x - radius, y));
        if (x >= WINDOW - 1)
            for (int i = 0; i < 4; ++i)
                sums[max(x - WINDOW + 1, 0)][i] += prefix[i];
    }
}
