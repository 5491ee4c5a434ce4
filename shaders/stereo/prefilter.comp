// Block matching's response of one image, from 0 to twice the cap. A texel has four bytes: the responses at
// x, x - 1, x - 2 and x - 3, which are four disparities of the right image. The target starts `top` rows
// above the image and ends below it, repeating the edge; outside the image's columns there is no response.
// variant: NORMALISED=0
// variant: NORMALISED=1
#include "imaging/input.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

uniform sampler2D picture;
uniform int encoding;
uniform int cap;
uniform int top;
layout(r32ui) uniform writeonly uimage2D responses;

const int radius = NORMALISED != 0 ? 4 : 1;
const ivec2 tile = ivec2(32 + 3, 8);
const ivec2 span = tile + 2 * radius;
shared int lumas[span.y][span.x];
shared uint bytes[tile.y][tile.x];

int response(ivec2 p) {
#if NORMALISED
    int sum = 0;
    for (int y = -radius; y <= radius; ++y)
        for (int x = -radius; x <= radius; ++x)
            sum += lumas[p.y + y][p.x + x];
    // Four times the lightly smoothed centre's height above the mean; the offset keeps the division positive.
    const int area = (2 * radius + 1) * (2 * radius + 1);
    int centre = 4 * lumas[p.y][p.x] + lumas[p.y][p.x - 1] + lumas[p.y][p.x + 1] + lumas[p.y - 1][p.x] +
                 lumas[p.y + 1][p.x];
    return (centre * area - 8 * sum + (2 * 1024 + 1) * area) / (2 * area) - 1024;
#else
    int sum = 0;
    for (int y = -1; y <= 1; ++y)
        sum += (2 - abs(y)) * (lumas[p.y + y][p.x + 1] - lumas[p.y + y][p.x - 1]);
    return sum;
#endif
}

void main() {
    ivec2 size = textureSize(picture, 0);
    ivec2 corner = ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy) - ivec2(3, top);
    // A tile beyond the top or bottom still needs the image's edge row.
    int first_row = clamp(corner.y, 0, size.y - 1);
    for (int i = int(gl_LocalInvocationIndex); i < span.x * span.y; i += 256) {
        ivec2 local = ivec2(i % span.x, i / span.x);
        // Rows are mirrored about the edge row, as in OpenCV's StereoBM.
        ivec2 position = ivec2(corner.x, first_row) + local - radius;
        position.y = size.y - 1 - abs(size.y - 1 - abs(position.y));
        float level = luma(read_colour(picture, encoding, clamp(position, ivec2(0), size - 1)));
        lumas[local.y][local.x] = clamp(int(level + 0.5), 0, 255);
    }
    barrier();
    for (int i = int(gl_LocalInvocationIndex); i < tile.x * tile.y; i += 256) {
        ivec2 local = ivec2(i % tile.x, i / tile.x);
        int x = corner.x + local.x;
        int row = clamp(corner.y + local.y, 0, size.y - 1) - first_row;
        int value = x > 0 && x < size.x - 1 ? response(ivec2(local.x, row) + radius) : 0;
        bytes[local.y][local.x] = uint(clamp(value, -cap, cap) + cap);
    }
    barrier();
    uvec2 local = gl_LocalInvocationID.xy;
    uint word = 0u;
    for (int i = 0; i < 4; ++i)
        word = (word << 8) | bytes[local.y][local.x + i];
    if (inside(ivec2(gl_GlobalInvocationID.xy), imageSize(responses)))
        imageStore(responses, ivec2(gl_GlobalInvocationID.xy), uvec4(word));
}
