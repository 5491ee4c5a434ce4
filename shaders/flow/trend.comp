// The value at each cell of the affine motion that best fits the flow in a window around it. A plain mean would
// bend a uniform strain or a rotation wherever the window is cut, by the frame or by a mask.
#include "flow/window.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

uniform sampler2D row_weights, row_flows;
uniform float sigma;
layout(rg32f) uniform writeonly image2D trend;

// In cells squared. It levels the slope across a single row of cells.
const float slope_ridge = 2e-3;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(cell, grid))
        return;
    int radius = window_radius(sigma);
    // Weighted sums of (x, y, u, v), of (xx, xy, yy, 1) and of (xu, xv, yu, yv).
    vec4 first = vec4(0.0), second = vec4(0.0), mixed = vec4(0.0);
    for (int offset = max(-radius, -cell.y); offset <= min(radius, grid.y - 1 - cell.y); ++offset) {
        float y = float(offset), weight = window_weight(offset, sigma);
        vec4 weights = weight * texelFetch(row_weights, cell + ivec2(0, offset), 0);
        vec4 flows = weight * texelFetch(row_flows, cell + ivec2(0, offset), 0);
        first += vec4(weights.y, y * weights.x, flows.xy);
        second += vec4(weights.z, y * weights.y, y * y * weights.x, weights.x);
        mixed += vec4(flows.zw, y * flows.xy);
    }
    float normaliser = 1.0 / max(second.w, 1e-20);
    first *= normaliser;
    vec3 spread = second.xyz * normaliser - first.xxy * first.xyy;
    vec4 covariance = mixed * normaliser - first.xxyy * first.zwzw;
    mat2 slope =
        mat2(covariance) * inverse(mat2(spread.x + slope_ridge, spread.y, spread.y, spread.z + slope_ridge));
    imageStore(trend, cell, vec4(first.zw - slope * first.xy, 0.0, 0.0));
}
