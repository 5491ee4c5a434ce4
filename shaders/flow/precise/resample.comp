// Pulls a picture back along the flow with a quintic B-spline, in full precision: the hardware's bilinear taps
// may have only 8 fractional bits. The spline is not made to pass through the samples. It blurs alike at every
// fraction of a pixel, so the first picture, which passes through it at rest, matches without bias.
// variant: MOVED=0
// variant: MOVED=1
#include "flow/cells.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D picture, cells;
uniform ivec2 size;
// Infinite where there is nothing to see.
layout(r32f) uniform writeonly image2D resampled;

// In pixels. Nearer to the frame, too much of the spline lies beyond it.
const float margin = 1.0;

// The weights of the samples at 0, -1 and -2, for a point at `t` from 0 to 1.
vec3 spline_half(float t) {
    float s = 1.0 - t;
    return vec3(66.0 + t * t * (-60.0 + t * t * (30.0 - 10.0 * t)),
                1.0 + s * (5.0 + s * (10.0 + s * (10.0 + s * (5.0 - 5.0 * s)))), s * s * s * s * s) / 120.0;
}

mat3x2 spline_weights(float t) {
    return mat3x2(spline_half(t).zyx, spline_half(1.0 - t));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec2 flow = vec2(0.0);
#if MOVED
    flow = flow_between_cells(cells, vec2(pixel));
#endif
    // Apart, since their sum would lose the last bits of the fraction in a large picture.
    vec2 whole = floor(flow), corner = vec2(pixel) + whole;
    mat3x2 across = spline_weights(flow.x - whole.x), down = spline_weights(flow.y - whole.y);
    float sum = 0.0;
    for (int i = 0; i < 9; ++i) {
        vec4 quad = textureGather(picture, (corner + vec2(2 * (i % 3) - 1, 2 * (i / 3) - 1)) / vec2(size));
        sum += dot(quad, across[i % 3].xyyx * down[i / 3].yyxx);
    }
    vec2 middle = 0.5 * vec2(size - 1);
    bool in_frame = all(lessThanEqual(abs(vec2(pixel) + flow - middle), middle - margin));
    imageStore(resampled, pixel, vec4(in_frame ? sum : infinity()));
}
