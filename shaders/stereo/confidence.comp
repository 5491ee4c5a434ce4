// The best disparity's margin over the second best, where the checks kept it, the image has something to
// match, and the disparities around it agree. With CORRELATIONS, the two images must agree there as well.
// variant: CORRELATIONS=0
// variant: CORRELATIONS=1
#include "stereo/guide.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

// These four have a point for every `stride` pixels.
uniform sampler2D checked;
uniform sampler2D margins;
uniform sampler2D correlations;
uniform sampler2D guide;
uniform int stride;
layout(r32f) uniform writeonly image2D confidence;

// The neighbours that are read. Each adds up to 1 / taps to the agreement.
const float taps = 12.0;
// In pixels: the difference in disparity that halves what a neighbour adds.
const float half_difference = 2.0;
const float difference_falloff = taps / (half_difference * half_difference);
// In levels: with less contrast than this, the confidence falls in proportion.
const float full_contrast = 4.0;
// Noise alone seldom correlates this well.
const float full_correlation = 0.3;

void main() {
    ivec2 position = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(position, imageSize(confidence)))
        return;
    ivec2 point = position / stride;
    // An optimiser can give a featureless pixel a wide margin, from its neighbours' costs alone.
    int contrast = 0;
    float disparity = texelFetch(checked, point, 0).x;
    float agreement = 0.0;
    for (int y = -2; y <= 2; y += 2)
        for (int x = -3; x <= 3; x += 2) {
            ivec2 other = clamp(point + ivec2(x, y), ivec2(0), textureSize(checked, 0) - 1);
            // Only change along a row tells disparities apart.
            ivec3 middle = guide_levels(guide, ivec2(point.x, other.y));
            contrast = max(contrast, largest_step(middle, guide_levels(guide, other)));
            float difference = texelFetch(checked, other, 0).x - disparity;
            agreement += is_finite(difference) ? 1.0 / (taps + difference_falloff * difference * difference) : 0.0;
        }
    float texture_strength = min(float(contrast) / full_contrast, 1.0);
    float value = texelFetch(margins, point, 0).x * texture_strength * agreement * agreement;
#if CORRELATIONS
    value *= smoothstep(-0.1, full_correlation, texelFetch(correlations, point, 0).x);
#endif
    imageStore(confidence, position, vec4(is_finite(disparity) ? min(value, 1.0) : 0.0));
}
