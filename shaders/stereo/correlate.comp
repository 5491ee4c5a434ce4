// Compares the images where the map says that they match, over the nearby points of one surface.
// An optimiser's penalties pull disparities to whole pixels, which one Lucas-Kanade step undoes. It also
// makes up a smooth surface where there is only noise, which the gradients' correlation shows.
// variant: STRIDE=1
// variant: STRIDE=2
#include "gpu/unroll.glsl"
#include "imaging/input.glsl"
#include "stereo/disparity.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

// The maps have a point for every STRIDE pixels.
uniform sampler2D source;
uniform sampler2D left;
uniform sampler2D right;
uniform int left_encoding;
uniform int right_encoding;
uniform bool subpixel;
uniform float min_disparity;
uniform float max_disparity;
layout(r32f) uniform writeonly image2D target;
layout(r8) uniform writeonly image2D correlations;

// In pixels: how far the disparities of one surface may differ, and the most that a step may change them.
const float same_surface = 1.5;
const float largest_step = 0.3;
// In squared levels, and as a multiple of what the step leaves unexplained: both shorten it.
const float damping = 20.0;
const float residual_damping = 6.0;
// Keeps the correlation of a flat window at 0.
const float least_energy = 1.0;

const int radius = 2;
const ivec2 span = ivec2(32, 8) + 2 * radius;
const int rounds = (span.x * span.y + 255) / 256;

// The disparity, the images' mean gradient along the row, their difference, and their gradients' squared one.
shared vec4 points[256 * rounds];
const float hole = 1e6;

// At a position in pixels, and one pixel to each side. Between four pixels, the sampler takes their mean.
mat3 colours_around(sampler2D picture, vec2 position) {
    mat3 colours;
    for (int i = 0; i < 3; ++i)
        colours[i] = textureLod(picture, (position + vec2(i - 1, 0)) / vec2(textureSize(picture, 0)), 0.0).rgb;
    return colours;
}

// The luma and its gradient.
vec2 describe(mat3 colours, int encoding) {
    vec3 lumas;
    for (int i = 0; i < 3; ++i)
        lumas[i] = luma(decode_colour(colours[i], encoding));
    return vec2(lumas.y, 0.5 * (lumas.z - lumas.x));
}

void compare_points(ivec2 corner) {
    float disparities[rounds];
    mat3 lefts[rounds], rights[rounds];
    for (int round = 0; round < rounds; ++round) {
        int i = min(256 * round + int(gl_LocalInvocationIndex), span.x * span.y - 1);
        ivec2 point = corner + ivec2(i % span.x, i / span.x);
        ivec2 nearest = clamp(point, ivec2(0), textureSize(source, 0) - 1);
        float disparity = texelFetch(source, nearest, 0).x;
        disparities[round] = mix(hole, disparity, all(bvec2(is_finite(disparity), point == nearest)));
        vec2 position = (vec2(nearest) + 0.5) * STRIDE;
        lefts[round] = colours_around(left, position);
        rights[round] = colours_around(right, position - vec2(disparities[round], 0.0));
    }
    for (int round = 0; round < rounds; ++round) {
        vec2 from = describe(lefts[round], left_encoding), to = describe(rights[round], right_encoding);
        points[256 * round + int(gl_LocalInvocationIndex)] =
            vec4(disparities[round], 0.5 * (from.y + to.y), to.x - from.x, (from.y - to.y) * (from.y - to.y));
    }
    barrier();
}

void main() {
    compare_points(ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy) - radius);
    ivec2 position = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(position, imageSize(target)))
        return;

    int first = int(gl_LocalInvocationID.y) * span.x + int(gl_LocalInvocationID.x);
    float own = points[first + radius * span.x + radius].x;
    // Of the gradient g and the difference t that a step is to explain: g, t and 1; gg, gt and tt.
    vec3 sums = vec3(0.0), products = vec3(0.0);
    float disagreement = 0.0;
    for (int y = 0; y <= 2 * radius; ++y)
        for (int x = 0; x <= 2 * radius; ++x) {
            vec4 point = points[first + y * span.x + x];
            float same = step(abs(point.x - own), same_surface);
            // Judging all at this point's disparity also rounds off a terrace's edge. Over the wider window of a
            // stride, a steep slant would mislead that, so there they only share one shift.
            if (STRIDE == 1)
                point.z += point.y * (point.x - own);
            vec2 terms = same * point.yz;
            sums += vec3(terms, same);
            products += terms.xxy * point.yzz;
            disagreement += same * point.w;
        }
    // Taking out the means forgives a difference in exposure.
    vec3 moments = products - sums.xxy * sums.xyy / sums.z;
    float residual = moments.z - moments.y * moments.y / (moments.x + damping);
    float shift = moments.y / (moments.x + damping + residual_damping * max(residual, 0.0));
    float moved = clamp(own + clamp(shift, -largest_step, largest_step), min_disparity, max_disparity);
    imageStore(target, position, vec4(own == hole ? unknown : subpixel ? moved : own));
    float correlation = (4.0 * products.x - disagreement) / (4.0 * products.x + disagreement + least_energy);
    imageStore(correlations, position, vec4(own == hole ? 0.0 : correlation));
}
