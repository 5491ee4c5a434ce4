// Solves one window's equations at each cell for a change of the flow, and measures how much of the residual
// that would remove, against how much it would remove of noise alone.
#include "flow/precise/row.glsl"
#include "flow/precise/system.glsl"

// Averaged along the rows already.
uniform sampler2D row_tensors, row_pulls;
uniform float sigma;
layout(rg32f) uniform writeonly image2D changes, row_evidence;

void main() {
    ivec2 cell = row_cell();
    vec2 change = vec2(0.0);
    mat2x4 evidence = mat2x4(0.0);
    if (inside(cell, grid)) {
        mat2x4 equations = column_means(row_tensors, row_pulls, cell, sigma);
        vec4 tensor = equations[0], pull = equations[1];
        change = solve(tensor, pull.xy);
        // The window averages as many independent cells as this.
        float count = 4.0 * 3.14159265 * sigma * sigma;
        float stiffness = 0.5 * (tensor.x + tensor.z) + tensor.w + least_damping;
        evidence[0].xy = vec2(dot(change, pull.xy), pull.z / (count * stiffness));
    }
    if (average_along_row(evidence)) {
        imageStore(changes, cell, vec4(change, 0.0, 0.0));
        imageStore(row_evidence, cell, evidence[0]);
    }
}
