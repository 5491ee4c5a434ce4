// The left-right check, against the keys of a selection or against a map of the right image.
// variant: FROM_KEYS=0
// variant: FROM_KEYS=1
#include "stereo/disparity.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

uniform sampler2D source;
uniform float tolerance;
// The maps have a point for every `stride` pixels.
uniform int stride;
uniform int minimum;
layout(r32f) uniform writeonly image2D target;

// In pixels. A map from elsewhere may hold anything, and larger values would overflow an int.
const float max_disparity = 1e6;

#if FROM_KEYS
uniform usampler2D right_view;
// In pixels.
const int max_border = 4;

bool agrees(float disparity, ivec2 match) {
    // Beside the right image's edge a winner's neighbours are cut off, which biases it, and the fill would
    // spread that over the whole band.
    int border = min(max_border, int(abs(disparity))) / stride;
    if (min(match.x, textureSize(right_view, 0).x - 1 - match.x) < border)
        return false;
    // Keys have whole disparities.
    int other = minimum + int(texelFetch(right_view, match, 0).x & index_mask);
    return abs(ceil(disparity - 0.5) - float(other)) <= tolerance;
}
#else
uniform sampler2D right_view;

bool agrees(float disparity, ivec2 match) {
    float other = texelFetch(right_view, match, 0).x;
    return is_finite(other) && abs(disparity - other) <= tolerance;
}
#endif

void main() {
    ivec2 position = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(target);
    if (!inside(position, size))
        return;
    float disparity = texelFetch(source, position, 0).x;
    bool kept = is_finite(disparity) && abs(disparity) < max_disparity;
    if (kept) {
        // As selection counts: the range's start and the index are each rounded down to whole points.
        int index = int(ceil(disparity - 0.5)) - minimum;
        ivec2 match = position - ivec2((minimum >> (stride - 1)) + (index >> (stride - 1)), 0);
        kept = inside(match, size) && agrees(disparity, match);
    }
    imageStore(target, position, vec4(kept ? disparity : unknown));
}
