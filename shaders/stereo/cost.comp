// Fills a volume with matching costs. An invocation compares 8 pixels of a row with 4 disparities, which takes
// only 11 features of the right image; WORD_LANES invocations side by side cover a pixel's next words.
// variant: CENSUS_X=9 CENSUS_Y=7 COLOUR=1 INTERVAL=0 STRIDE=1 WORD_LANES=32
// variant: CENSUS_X=1 CENSUS_Y=1 COLOUR=0 INTERVAL=1 STRIDE=2 WORD_LANES=4
#pragma optionNV(unroll all)
#include "stereo/cost.glsl"
#include "stereo/volume.glsl"

layout(local_size_x = WORD_LANES, local_size_y = 256 / WORD_LANES) in;

// Of the volume's rows, at the images' full width.
uniform usampler2D left_features;
uniform usampler2D right_features;
// For a match outside the right image.
uniform float neutral_cost;
layout(std430) restrict writeonly buffer Costs { uint costs[]; };

const int run = 8;
const int left_span = run * 256 / WORD_LANES;
const int reach = 4 * WORD_LANES - 1;
const int right_span = left_span + reach;

shared uvec4 lefts[left_span];
// With a gap after every four, so that neighbouring invocations read different banks.
shared uvec4 rights[right_span + right_span / 4];

void main() {
    int width = textureSize(left_features, 0).x;
    ivec2 first_point = ivec2(gl_WorkGroupID.x * (left_span / STRIDE), gl_WorkGroupID.y);
    ivec2 corner = (first_point + ivec2(origin.x, 0)) * STRIDE;
    int right_corner = corner.x - minimum - int(gl_WorkGroupID.z) * 4 * WORD_LANES - reach;
    int first_left = int(gl_LocalInvocationID.y) * run;
    int first_quad = first_left / 4 + WORD_LANES - 1 - int(gl_LocalInvocationID.x);

    vec4 sums[run / STRIDE];
    for (int i = 0; i < run / STRIDE; ++i)
        sums[i] = vec4(0.0);
    for (int row = 0; row < STRIDE; ++row) {
        int y = corner.y + row;
        if (row > 0)
            barrier();
        for (int i = int(gl_LocalInvocationIndex); i < left_span; i += 256)
            lefts[i] = texelFetch(left_features, ivec2(min(corner.x + i, width - 1), y), 0);
        for (int i = int(gl_LocalInvocationIndex); i < right_span; i += 256)
            rights[i + i / 4] =
                texelFetch(right_features, ivec2(clamp(right_corner + i, 0, width - 1), y), 0);
        barrier();

        Feature right[run + 3];
        bool seen[run + 3];
        for (int i = 0; i < run + 3; ++i) {
            right[i] = unpack_feature(rights[5 * first_quad + i + i / 4]);
            seen[i] = uint(right_corner + 4 * first_quad + i) < uint(width);
        }
        for (int x = 0; x < run; ++x) {
            Feature left = unpack_feature(lefts[first_left + x]);
            for (int d = 0; d < 4; ++d) {
                float cost = matching_cost(left, right[x + 3 - d]);
                sums[x / STRIDE][d] += seen[x + 3 - d] ? cost : neutral_cost;
            }
        }
    }

    int word = int(gl_WorkGroupID.z * WORD_LANES + gl_LocalInvocationID.x);
    ivec2 point = first_point + ivec2(first_left / STRIDE, 0);
    for (int i = 0; i < run / STRIDE; ++i) {
        precise vec4 rounded = sums[i] + rounding_offset;
        if (4 * word < depth && point.x + i < size.x)
            costs[volume_index(point + ivec2(i, 0), 4, word)] = pack_low_bytes(rounded);
    }
}
