// The weighted median of a window, found by bisection over samples held in registers, and then the weighted
// mean of the samples close to it. With SCALE 2 the target has twice the source's resolution. Holes stay
// holes.
// variant: RADIUS=1 SCALE=2
// variant: RADIUS=12 SCALE=1
#include "gpu/unroll.glsl"
#include "stereo/disparity.glsl"
#include "stereo/guide.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

uniform sampler2D source;
uniform sampler2D source_guide;
uniform sampler2D target_guide;
// From the summed channel differences to a weight's binary logarithm.
uniform float colour_falloff;
layout(r32f) uniform writeonly image2D target;

const int reach = RADIUS < 2 ? RADIUS : 2;
const int side = 2 * reach + 1;
const int samples = side * side;
const ivec2 tile = ivec2(32, 8) / SCALE;
const ivec2 span = tile + 2 * RADIUS;
// Both below one pixel, so that whole disparities get their exact median.
const float resolution = 0.75;
const float closeness = 0.9;

// A colour and a disparity. A hole has a colour that is like no other, and so no weight.
shared vec4 points[span.y * span.x];
const float no_colour = 1e9;

// Spreads the samples over the window.
int offset_of(int index) {
    return (index * 2 * RADIUS + reach) / (2 * reach);
}

void main() {
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * tile - RADIUS;
    // A constant count of rounds lets all their reads be in flight together.
    for (int round = 0; round < (span.x * span.y + 255) / 256; ++round) {
        int i = 256 * round + int(gl_LocalInvocationIndex);
        ivec2 position = clamp(corner + ivec2(i % span.x, i / span.x), ivec2(0), textureSize(source, 0) - 1);
        vec4 point = vec4(texelFetch(source_guide, position, 0).rgb, texelFetch(source, position, 0).x);
        if (i < span.x * span.y)
            points[i] = mix(vec4(vec3(no_colour), 0.0), point, bvec4(is_finite(point.w)));
    }
    barrier();
    ivec2 position = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(position, imageSize(target)))
        return;
    int first = int(gl_LocalInvocationID.y / SCALE) * span.x + int(gl_LocalInvocationID.x / SCALE);
    vec4 centre = points[first + RADIUS * span.x + RADIUS];
    if (centre.r == no_colour) {
        imageStore(target, position, vec4(unknown));
        return;
    }

    vec3 colour = SCALE == 1 ? centre.rgb : guide_colour(target_guide, position);
    float values[samples], weights[samples];
    float total = 0.0;
    float low = centre.w;
    float high = centre.w;
    for (int i = 0; i < samples; ++i) {
        vec4 point = points[first + offset_of(i / side) * span.x + offset_of(i % side)];
        vec3 difference = abs(point.rgb - colour);
        values[i] = point.w;
        weights[i] = exp2(colour_falloff * (difference.r + difference.g + difference.b));
        if (i == samples / 2)
            weights[i] = max(weights[i], 1e-20);
        total += weights[i];
        low = min(low, point.w);
        high = max(high, point.w);
    }
    while (high - low > resolution) {
        float middle = 0.5 * low + 0.5 * high;
        // Huge values can be neighbouring floats and still far apart.
        if (middle <= low || middle >= high)
            break;
        float below = 0.0;
        for (int i = 0; i < samples; ++i)
            below += step(values[i], middle) * weights[i];
        if (below >= 0.5 * total)
            high = middle;
        else
            low = middle;
    }
    // Averaging differences from the lowest sample in the interval keeps equal samples exact.
    float anchor = high;
    for (int i = 0; i < samples; ++i)
        anchor = min(anchor, mix(high, values[i], values[i] >= low));
    vec2 sums = vec2(0.0);
    for (int i = 0; i < samples; ++i) {
        float difference = values[i] - anchor;
        sums += step(abs(difference), closeness) * weights[i] * vec2(difference, 1.0);
    }
    imageStore(target, position, vec4(anchor + sums.x / sums.y));
}
