// The horizontal half of the moments that trend.comp needs.
#include "flow/window.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

// The flow, and its weight.
uniform sampler2D cells;
uniform float sigma;
// Weighted sums of (1, x, xx), and of (u, v, xu, xv).
layout(rgba32f) uniform writeonly image2D row_weights, row_flows;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(cell, grid))
        return;
    int radius = window_radius(sigma);
    vec4 weights = vec4(0.0), flows = vec4(0.0);
    for (int x = max(-radius, -cell.x); x <= min(radius, grid.x - 1 - cell.x); ++x) {
        vec3 other = texelFetch(cells, cell + ivec2(x, 0), 0).xyz;
        float weight = window_weight(x, sigma) * other.z;
        weights.xyz += weight * vec3(1.0, x, x * x);
        flows += weight * vec4(other.xy, float(x) * other.xy);
    }
    imageStore(row_weights, cell, weights);
    imageStore(row_flows, cell, flows);
}
