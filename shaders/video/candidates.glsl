// The paths that a pixel of the new frame may lie on: those that the two sides give it, those of pixels on a
// spiral around it, and standing still.
#include "gpu/spiral.glsl"
#include "video/pair.glsl"

// As resolve.comp writes them.
uniform sampler2DArray paths;
uniform float time;

const int candidates = 16, standing_still = candidates - 1;
// In pixels.
const float spiral_start = 3.6;
const float spiral_end = 15.0;

// The motion, and the lag.
vec4 candidate_path(ivec2 pixel, int candidate) {
    if (candidate == standing_still)
        return vec4(0.0);
    float along = float(candidate - 2) / float(standing_still - 3);
    float radius = candidate < 2 ? 0.0 : spiral_start * pow(spiral_end / spiral_start, along);
    ivec2 owner = clamp(pixel + ivec2(spiral_offset(candidate, radius)), ivec2(0), size - 1);
    return texelFetch(paths, ivec3(owner, candidate % 2), 0);
}

// Where a point on this path that is at `position` now was, or will be, in one of the frames.
vec2 position_in(int side, vec2 position, vec4 path) {
    return position + path.zw + (float(side) - time) * path.xy;
}
