// How the passes that fill a volume see the images. An invocation compares 16 pixels of a row with a run of 4
// disparities, which takes only 19 features of the right image.
#include "gpu/unroll.glsl"
#include "stereo/cost.glsl"
#include "stereo/volume.glsl"

// Of the volume's rows, at the images' full width.
uniform usampler2D left_features;
uniform usampler2D right_features;
// For a match outside the right image. With a stride of 1, a whole number.
uniform float neutral_cost;
layout(std430) restrict writeonly buffer Costs { uint costs[]; };

const int strip = 16;
const int right_strip = strip + 3;

// Each pass reads the strips in its own way. They are held in these arrays, unless registers are few.
Feature read_left(int i);
Feature read_right(int i);
Feature lefts[strip], rights[right_strip];
// 1 if the pixel in `rights` exists, else 0.
float seen[right_strip];

int image_width() {
    return textureSize(left_features, 0).x;
}

uvec4 fetch_feature(usampler2D features, int x, int y) {
    return texelFetch(features, ivec2(clamp(x, 0, image_width() - 1), y), 0);
}

float exists(int x) {
    return float(uint(x) < uint(image_width()));
}

void note_seen(int right_x) {
    for (int i = 0; i < right_strip; ++i)
        seen[i] = exists(right_x + i);
}

// What the strip's pixel x costs at each disparity of the run, beyond the neutral cost.
vec4 excess_at(int x) {
    vec4 excess;
    for (int d = 0; d < 4; ++d)
#ifdef FEW_REGISTERS
        excess[d] = matching_cost(read_left(x), read_right(x + 3 - d), -neutral_cost);
#else
        excess[d] = matching_cost(lefts[x], rights[x + 3 - d], -neutral_cost);
#endif
    return excess;
}

// Whether those matches lie within the right image.
vec4 seen_from(int x) {
    return vec4(seen[x + 3], seen[x + 2], seen[x + 1], seen[x]);
}
