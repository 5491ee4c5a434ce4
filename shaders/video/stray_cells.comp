// Shrinks both frames for the search for strays, and marks the cells that their motion does not explain.
#include "video/motions.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

// In pixels; even.
uniform int cell_side;
// The colour, and from 0 to 1 how unexplained it is.
layout(rgba16f) uniform writeonly image2DArray cells;

// In bits: the mismatch at which a cell starts to count as unexplained, and how much more makes it wholly so.
const float explained = 1.3;
const float unexplained_span = 0.69;

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID);
    vec4 sum = vec4(0.0);
    for (int y = 0; y < cell_side; y += 2 * rolled_step())
        for (int x = 0; x < cell_side; x += 2 * rolled_step()) {
            vec2 position = vec2(cell.xy * cell_side + ivec2(x, y)) + 0.5;
            sum += vec4(colour_at(cell.z, position).rgb, unexplained(motion_at(cell.z, position)));
        }
    vec4 mean = sum * 4.0 / float(cell_side * cell_side);
    imageStore(cells, cell, vec4(mean.rgb, clamp((mean.a - explained) / unexplained_span, 0.0, 1.0)));
}
