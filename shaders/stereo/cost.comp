// Fills a volume with matching costs. An invocation compares 16 pixels of a row with 4 disparities, which
// takes only 19 features of the right image; WORD_LANES invocations side by side cover a pixel's next words.
// variant: CENSUS_X=9 CENSUS_Y=7 COLOUR=1 INTERVAL=0 STRIDE=1 DIAGONAL=0 WORD_LANES=32
// variant: CENSUS_X=1 CENSUS_Y=1 COLOUR=0 INTERVAL=1 STRIDE=2 DIAGONAL=1 WORD_LANES=4
#include "gpu/unroll.glsl"
#include "stereo/cost.glsl"
#include "stereo/volume.glsl"

layout(local_size_x = WORD_LANES, local_size_y = 128 / WORD_LANES) in;

// Of the volume's rows, at the images' full width.
uniform usampler2D left_features;
uniform usampler2D right_features;
// For a match outside the right image. With a stride of 1, a whole number.
uniform float neutral_cost;
layout(std430) restrict writeonly buffer Costs { uint costs[]; };

const int run = 16;
const int left_span = run * 128 / WORD_LANES;
const int reach = 4 * WORD_LANES - 1;
const int right_span = left_span + reach;

shared uvec4 lefts[left_span];
// With a gap after every four, so that neighbouring invocations read different banks.
shared uvec4 rights[right_span + right_span / 4];

void main() {
    int width = textureSize(left_features, 0).x;
    ivec2 first_point = ivec2(gl_WorkGroupID.y * (left_span / STRIDE), gl_WorkGroupID.z);
    ivec2 corner = (first_point + ivec2(origin.x, 0)) * STRIDE;
    int right_corner = corner.x - minimum - int(gl_WorkGroupID.x) * 4 * WORD_LANES - reach;
    int first_left = int(gl_LocalInvocationID.y) * run;
    int first_quad = first_left / 4 + WORD_LANES - 1 - int(gl_LocalInvocationID.x);

    // Every pixel that is pooled starts out neutral.
    // With a stride of 1, the same addition also rounds the result.
    const float pooled = DIAGONAL != 0 ? STRIDE : STRIDE * STRIDE;
    float start = pooled * neutral_cost + (STRIDE == 1 ? rounding_offset : 0.0);
    vec4 sums[run / STRIDE];
    for (int i = 0; i < run / STRIDE; ++i)
        sums[i] = vec4(start);
    // Two whole rows are too long to unroll.
    for (int row = 0; row < STRIDE; row += STRIDE == 1 || DIAGONAL != 0 ? 1 : rolled_step()) {
        int y = corner.y + row;
        if (row > 0)
            barrier();
        // Constant counts of rounds let all their reads be in flight together.
        for (int round = 0; round < (left_span + 127) / 128; ++round) {
            int i = min(128 * round + int(gl_LocalInvocationIndex), left_span - 1);
            lefts[i] = texelFetch(left_features, ivec2(min(corner.x + i, width - 1), y), 0);
        }
        for (int round = 0; round < (right_span + 127) / 128; ++round) {
            int i = min(128 * round + int(gl_LocalInvocationIndex), right_span - 1);
            rights[i + (i >> 2)] =
                texelFetch(right_features, ivec2(clamp(right_corner + i, 0, width - 1), y), 0);
        }
        barrier();

        Feature right[run + 3];
        // 1 if a pixel is within the image, else 0.
        float seen[run + 3];
        for (int i = 0; i < run + 3; ++i) {
            right[i] = unpack_feature(rights[5 * first_quad + i + i / 4]);
            seen[i] = float(uint(right_corner + 4 * first_quad + i) < uint(width));
        }
        for (int x = 0; x < run; ++x) {
            if (DIAGONAL != 0 && x % STRIDE != row)
                continue;
            Feature left = unpack_feature(lefts[first_left + x]);
            vec4 excess;
            for (int d = 0; d < 4; ++d)
                excess[d] = matching_cost(left, right[x + 3 - d], -neutral_cost);
            vec4 weights = vec4(seen[x + 3], seen[x + 2], seen[x + 1], seen[x]);
            // At an odd width, the last point's second pixel does not exist.
            if (x % STRIDE != 0)
                weights *= float(corner.x + first_left + x < width);
            sums[x / STRIDE] += weights * excess;
        }
    }

    int word = int(gl_GlobalInvocationID.x);
    ivec2 point = first_point + ivec2(first_left / STRIDE, 0);
    int wanted = 4 * word < depth ? size.x - point.x : 0;
    uint index = volume_index(point, 4, word);
    for (int i = 0; i < run / STRIDE; ++i, index += uint(depth) / 4u) {
        uint cells = pack_low_bytes(STRIDE == 1 ? sums[i] : sums[i] + rounding_offset);
        if (i < wanted)
            costs[index] = cells;
    }
}
