// A Gaussian window over a grid of cells, beyond which there is nothing.
#ifndef FLOW_WINDOW_GLSL
#define FLOW_WINDOW_GLSL

uniform ivec2 grid;

// `sigma` is in cells. flow::window_radius must agree.
int window_radius(float sigma) {
    return int(ceil(2.5 * sigma - 0.01));
}

float window_weight(int offset, float sigma) {
    float z = float(offset) / sigma;
    return 0.3989423 / sigma * exp(-0.5 * z * z);
}

vec4 cell_or_zero(sampler2D field, ivec2 cell) {
    return mix(vec4(0.0), texelFetch(field, clamp(cell, ivec2(0), grid - 1), 0), bvec4(inside(cell, grid)));
}

vec4 column_mean(sampler2D field, ivec2 cell, float sigma) {
    int radius = window_radius(sigma);
    vec4 sum = vec4(0.0);
    for (int y = max(-radius, -cell.y); y <= min(radius, grid.y - 1 - cell.y); ++y)
        sum += window_weight(y, sigma) * texelFetch(field, ivec2(cell.x, cell.y + y), 0);
    return sum;
}

// In one loop, so that the two fields' reads overlap.
mat2x4 column_means(sampler2D one, sampler2D other, ivec2 cell, float sigma) {
    int radius = window_radius(sigma);
    mat2x4 sums = mat2x4(0.0);
    for (int y = max(-radius, -cell.y); y <= min(radius, grid.y - 1 - cell.y); ++y) {
        ivec2 tap = ivec2(cell.x, cell.y + y);
        sums += window_weight(y, sigma) * mat2x4(texelFetch(one, tap, 0), texelFetch(other, tap, 0));
    }
    return sums;
}

#endif
