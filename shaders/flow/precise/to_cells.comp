// The mean flow of each cell.
#include "flow/cells.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform sampler2D flow;
uniform ivec2 size;
layout(rg32f) uniform writeonly image2D cells;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    vec2 sum = vec2(0.0);
    for (int i = 0; i < cell_side * cell_side; ++i)
        sum += texelFetch(flow, min(cell * cell_side + ivec2(i % cell_side, i / cell_side), size - 1), 0).xy;
    imageStore(cells, cell, vec4(sum / (cell_side * cell_side), 0.0, 0.0));
}
