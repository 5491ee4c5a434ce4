// A smooth flow is held at the centres of cells of 4x4 pixels. Positions have pixel centres at integers.
#include "gpu/unroll.glsl"

const int cell_side = 4;

// Lagrange's cubic through the samples at -1, 0, 1 and 2. It holds beyond them too, so borders keep their slope.
vec4 lagrange_weights(float t) {
    vec4 d = t - vec4(-1.0, 0.0, 1.0, 2.0);
    return d.yxxx * d.zzyy * d.wwwz * vec4(-1.0, 3.0, -3.0, 1.0) / 6.0;
}

vec2 flow_between_cells(sampler2D cells, vec2 position) {
    ivec2 last = textureSize(cells, 0) - 1;
    vec2 in_cells = (position + 0.5) / cell_side - 0.5;
    ivec2 first = max(min(ivec2(floor(in_cells)) - 1, last - 3), 0);
    vec2 t = in_cells - vec2(first + 1);
    vec4 across = lagrange_weights(t.x), down = lagrange_weights(t.y);
    vec2 flow = vec2(0.0);
    for (int i = 0; i < 16; ++i)
        flow += across[i % 4] * down[i / 4] * texelFetch(cells, min(first + ivec2(i % 4, i / 4), last), 0).xy;
    return flow;
}
