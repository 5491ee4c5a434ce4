// For each pixel and path, a byte with the penalty for a jump from the pixel before. It is 0 where a path
// enters the volume, which resets the path costs.
// variant: PATHS=4
// variant: PATHS=8
#include "stereo/guide.glsl"
#include "stereo/paths.glsl"
#include "stereo/volume.glsl"

#define PENALTY int
#include "stereo/smoothness.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

uniform sampler2D guide;
// The volume has a point for this many of the guide's.
uniform int spacing;
layout(std430) restrict writeonly buffer Jumps { uint jumps[]; };

void main() {
    ivec2 position = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(position, size))
        return;
    ivec3 colour = guide_levels(guide, origin + spacing * position);
    for (int word = 0; word < PATHS / 4; ++word) {
        uint bytes = 0u;
        for (int i = 0; i < 4; ++i) {
            ivec2 before = position - path_direction(4 * word + i);
            // In sixteenths of a level.
            int edge = 16 * largest_step(colour, guide_levels(guide, origin + spacing * before));
            int penalty = jump_penalty_across(edge);
            bytes |= inside(before, size) ? uint(penalty) << (8 * i) : 0u;
        }
        jumps[(word * size.y + position.y) * size.x + position.x] = bytes;
    }
}
