// How far black reaches in from each side of both pictures, in the profiles of camera/margins.hpp.
#include "camera/level.glsl"

layout(local_size_x = 64) in;

uniform sampler2D left, right;
uniform ivec2 size;
// How far runs are followed along each axis.
uniform ivec2 deepest;
layout(std430) writeonly buffer Runs { float runs[]; };

// Of 255. Compression rings in a margin, so a run ends at its last black pixel before this much light in all.
const float blackest = 1.5, stray_light = 40.0;

void main() {
    int place = int(gl_GlobalInvocationID.x), profile = int(gl_GlobalInvocationID.y);
    int stride = max(size.x, size.y);
    if (place >= stride)
        return;
    bool along_rows = profile % 4 < 2, backwards = profile % 2 == 1;
    // Along the run, then along the side.
    ivec2 extent = along_rows ? size : size.yx;
    int limit = place >= extent.y ? 0 : along_rows ? deepest.x : deepest.y;
    int run = 0;
    float light = 0.0;
    for (int depth = 0; depth < limit && light < stray_light; ++depth) {
        ivec2 at = ivec2(backwards ? extent.x - 1 - depth : depth, place);
        ivec2 pixel = along_rows ? at : at.yx;
        float level = profile < 4 ? level_at(left, pixel) : level_at(right, pixel);
        if (level <= blackest)
            run = depth + 1;
        else
            light += level;
    }
    runs[profile * stride + place] = float(run);
}
