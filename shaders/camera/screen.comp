// Takes out of a disparity map what was not measured, as camera/screening.hpp describes.
// variant: MAPS=1 MARGINS=0 MASK=1 CONFIDENCE=1
// variant: MAPS=0 MARGINS=1 MASK=1 CONFIDENCE=0
// variant: MAPS=0 MARGINS=0 MASK=0 CONFIDENCE=1
#include "camera/level.glsl"
#include "camera/map.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

// The rectification maps with MAPS, and the pictures with MARGINS.
uniform sampler2D left, right;
uniform sampler2D margins, mask;
uniform ivec2 size, raw_size;
// The direction from the first camera to the second.
uniform vec2 to_second;
uniform float least_confidence;
layout(r32f) uniform image2D disparity;
layout(r32f) uniform image2D confidence;

// Pixels this near a margin have its edge in their windows.
const int reach = 3;
// Of 255. Margins are found once for a stream, and never hide what is brighter than this.
const float brightest_margin = 24.0;

bool is_empty(sampler2D view, int first_profile, ivec2 position) {
    ivec2 pixel = clamp(position, ivec2(0), size - 1);
#if MAPS
    return !is_seen(texelFetch(view, pixel, 0).xy, raw_size);
#elif MARGINS
    vec4 depths, from_sides = vec4(pixel, size - 1 - pixel).xzyw;
    for (int side = 0; side < 4; ++side)
        depths[side] = texelFetch(margins, ivec2(side < 2 ? pixel.y : pixel.x, first_profile + side), 0).r;
    return any(lessThan(from_sides, depths)) && level_at(view, pixel) <= brightest_margin;
#else
    return false;
#endif
}

bool is_masked(ivec2 pixel) {
#if MASK && MAPS
    vec2 raw = clamp(round(texelFetch(left, pixel, 0).xy), vec2(0.0), vec2(raw_size - 1));
    return level_at(mask, ivec2(raw)) == 0.0;
#elif MASK
    return level_at(mask, pixel) == 0.0;
#else
    return false;
#endif
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(pixel, size))
        return;
    bool dropped = is_empty(left, 0, pixel) || is_masked(pixel);
#if CONFIDENCE
    float found = imageLoad(disparity, pixel).r;
    ivec2 match = pixel - ivec2(round((is_finite(found) ? found : 0.0) * to_second));
    int doubts = int(dropped);
    for (int corner = 0; corner < 4; ++corner) {
        ivec2 offset = reach * (2 * ivec2(corner % 2, corner / 2) - 1);
        doubts += int(is_empty(left, 0, pixel + offset)) + int(is_empty(right, 4, match + offset));
    }
    float trust = doubts > 0 ? 0.0 : imageLoad(confidence, pixel).r;
    if (doubts > 0)
        imageStore(confidence, pixel, vec4(0.0));
    dropped = dropped || trust < least_confidence;
#endif
    if (dropped)
        imageStore(disparity, pixel, vec4(uintBitsToFloat(0x7f800000u)));
}
