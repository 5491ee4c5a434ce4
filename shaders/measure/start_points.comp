// Takes each point's patch from the first frame.
#include "measure/point.glsl"

// The points, row by row.
uniform sampler2D starts;

void main() {
    int index = int(gl_GlobalInvocationID.x), width = textureSize(starts, 0).x;
    if (index >= count)
        return;
    vec2 position = texelFetch(starts, ivec2(index % width, index / width), 0).xy;
    Point point = Point(position, position, vec2(0.0), mat2(1.0), 0.0, 0.02, true);
    take_patch(point);
    store(point);
}
