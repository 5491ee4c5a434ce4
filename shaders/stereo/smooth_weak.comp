// Where the images hardly agree, a match wobbles with their noise. This averages such a point with its surface
// over a wide window. Taps come in opposite pairs, whose mean leaves a slanted plane as it is.
#include "gpu/unroll.glsl"
#include "stereo/disparity.glsl"
#include "stereo/guide.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

// All have a point for every `stride` pixels.
uniform sampler2D source;
uniform sampler2D correlations;
uniform sampler2D guide;
uniform int stride;
layout(r32f) uniform writeonly image2D target;

// In pixels: between the window's 5x5 taps, and the most that a pair may differ, from the point and within itself.
const float spacing = 11.0;
const float tolerance = 2.6;
// As its correlation rises to this, a point's own weight grows without bound.
const float trusted = 0.75;
const float own_weight = 1.5;
// Of a pair with no correlation.
const float least_weight = 0.1;
// From a pair's summed channel differences, each from 0 to 1, to its weight's binary logarithm.
const float colour_falloff = -15.0;

struct Tap {
    float disparity, correlation;
    vec3 colour;
};

Tap tap_at(ivec2 position) {
    position = clamp(position, ivec2(0), imageSize(target) - 1);
    return Tap(texelFetch(source, position, 0).x, texelFetch(correlations, position, 0).x,
               guide_colour(guide, position));
}

float correction(ivec2 position, Tap own) {
    vec2 sums = vec2(0.0, 1e-3 + own_weight * own.correlation / (trusted - own.correlation));
    for (int pair = 0; pair < 12; ++pair) {
        ivec2 offset = ivec2(roundEven(spacing / float(stride) * vec2(pair % 5 - 2, pair / 5 - 2)));
        Tap a = tap_at(position + offset), b = tap_at(position - offset);
        float mean = 0.5 * (a.disparity + b.disparity) - own.disparity;
        float contrast = dot(abs(a.colour - own.colour) + abs(b.colour - own.colour), vec3(1.0));
        if (is_finite(mean) && max(abs(mean), abs(a.disparity - b.disparity)) < tolerance)
            sums += (least_weight + a.correlation + b.correlation) * exp2(colour_falloff * contrast) * vec2(mean, 1.0);
    }
    return sums.x / sums.y;
}

void main() {
    ivec2 position = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(position, imageSize(target)))
        return;
    Tap own = tap_at(position);
    if (is_finite(own.disparity) && own.correlation < trusted)
        own.disparity += correction(position, own);
    imageStore(target, position, vec4(own.disparity));
}
