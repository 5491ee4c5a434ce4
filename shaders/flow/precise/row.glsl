// For a pass that ends with the horizontal half of a window. The next pass begins with the vertical half, so a
// window costs no dispatch of its own. A workgroup covers a stretch of one row, and a margin at each end.
#include "flow/window.glsl"

const int row_length = 256;
layout(local_size_x = row_length) in;

uniform float row_sigma;

shared mat2x4 row[row_length];

ivec2 row_cell() {
    int margin = window_radius(row_sigma);
    return ivec2(int(gl_WorkGroupID.x) * (row_length - 2 * margin) - margin + int(gl_LocalInvocationID.x),
                 gl_WorkGroupID.y);
}

// Every invocation must call it. Returns whether the cell is this invocation's to store.
bool average_along_row(inout mat2x4 values) {
    int radius = window_radius(row_sigma), index = int(gl_LocalInvocationID.x);
    row[index] = values;
    barrier();
    if (index < radius || index >= row_length - radius || !inside(row_cell(), grid))
        return false;
    values *= window_weight(0, row_sigma);
    for (int x = 1; x <= radius; ++x)
        values += window_weight(x, row_sigma) * (row[index - x] + row[index + x]);
    return true;
}
