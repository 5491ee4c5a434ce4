// Describes every pixel of a band of one image for the matching cost.
// variant: CENSUS_X=9 CENSUS_Y=7 COLOUR=1 INTERVAL=0
// variant: CENSUS_X=1 CENSUS_Y=1 COLOUR=0 INTERVAL=1
#include "gpu/unroll.glsl"
#include "imaging/input.glsl"
#include "stereo/cost.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

uniform sampler2D picture;
uniform int encoding;
uniform int first_row;
layout(rgba32ui) uniform writeonly uimage2D features;

// Each invocation describes a short column, whose windows share most of their reads.
const int rows = 2;
const ivec2 tile = ivec2(32, 8 * rows);
const ivec2 radius = ivec2(CENSUS_X, CENSUS_Y) / 2;
const ivec2 halo = radius + ivec2(1, 0);
const ivec2 span = tile + 2 * halo;
const int area = span.x * span.y;
const int rounds = (area + 255) / 256;

shared float lumas[256 * rounds];
// Blurred a little along the row, which reduces sensor noise and column patterns.
shared float blurred[area];

uvec2 census(int centre) {
    uvec2 words = uvec2(0u);
    int bit = 0;
    for (int y = -radius.y; y <= radius.y; ++y)
        for (int x = -radius.x; x <= radius.x; ++x)
            if (x != 0 || y != 0) {
                uint darker = floatBitsToUint(blurred[centre + y * span.x + x] - blurred[centre]) >> 31;
                words[bit / 32] = words[bit / 32] << 1 | darker;
                ++bit;
            }
    return words;
}

void main() {
    ivec2 size = textureSize(picture, 0);
    ivec2 in_band = ivec2(gl_WorkGroupID.xy) * tile;
    ivec2 corner = in_band + ivec2(0, first_row);
    vec3 texels[rounds];
    for (int round = 0; round < rounds; ++round) {
        uint i = gl_LocalInvocationIndex + 256 * round;
        ivec2 position = clamp(corner - halo + ivec2(i % span.x, i / span.x), ivec2(0), size - 1);
        texels[round] = texelFetch(picture, position, 0).rgb;
    }
    // In steps of 1/256, so that the sums below are exact and equal values compare as equal.
    for (int i = 0; i < rounds; ++i)
        lumas[gl_LocalInvocationIndex + 256 * i] =
            round(256.0 * luma(decode_colour(texels[i], encoding))) / 256.0;
    barrier();
    for (int i = int(gl_LocalInvocationIndex) + 1; i < area - 1; i += 256)
        blurred[i] = lumas[i - 1] + 2.0 * lumas[i] + lumas[i + 1];
    barrier();

    for (int row = 0; row < rows; ++row) {
        ivec2 local = ivec2(gl_LocalInvocationID.x, gl_LocalInvocationID.y * rows + row);
        ivec2 position = min(corner + local, size - 1);
        int centre = (local.y + halo.y) * span.x + local.x + halo.x;
        vec3 run = vec3(lumas[centre - 1], lumas[centre], lumas[centre + 1]);
#if INTERVAL
        vec2 halfway = 0.5 * (run.xz + run.y);
        vec2 bounds = vec2(min(halfway.x, halfway.y), max(halfway.x, halfway.y));
        vec4 levels = vec4(run.y, min(bounds.x, run.y), max(bounds.y, run.y), 0.0);
#else
        vec4 levels = vec4(read_colour(picture, encoding, position), 0.5 * (run.z - run.x));
#endif
        uvec4 words = pack_feature(Feature(census(centre), levels));
        if (inside(in_band + local, imageSize(features)))
            imageStore(features, in_band + local, words);
    }
}
