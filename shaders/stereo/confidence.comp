// The winner's margin over its rival, where the checks kept it and the image has something to match.
#include "stereo/guide.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

// These three have a point for every `stride` pixels.
uniform sampler2D checked;
uniform sampler2D margins;
uniform sampler2D guide;
uniform int stride;
layout(r32f) uniform writeonly image2D confidence;

void main() {
    ivec2 position = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(position, imageSize(confidence)))
        return;
    ivec2 point = position / stride;
    // An optimiser can be sure of a featureless pixel, but only on its neighbours' word.
    ivec3 colour = guide_levels(guide, point);
    int contrast = 0;
    for (int y = -2; y <= 2; y += 2)
        for (int x = -3; x <= 3; x += 2)
            contrast = max(contrast, largest_step(colour, guide_levels(guide, point + ivec2(x, y))));
    float value = texelFetch(margins, point, 0).x * min(float(contrast) / 4.0, 1.0);
    imageStore(confidence, position, vec4(is_finite(texelFetch(checked, point, 0).x) ? value : 0.0));
}
