// A tracked point, and the patch of the picture that it is known by. An invocation has one point.
#include "measure/sampling.glsl"

layout(local_size_x = 32) in;

struct Point {
    // Where it was last seen, and where it would be now.
    vec2 position, expected;
    vec2 velocity;
    // From the patch's axes to the picture's.
    mat2 shape;
    // What the picture is brighter than the patch by, and the mismatch that the patch usually has.
    float offset, usual_mismatch;
    bool visible;
};

uniform sampler2D picture;
uniform int count;
layout(std430) buffer Points { Point points[]; };
// Tap by tap, so that neighbouring invocations read neighbours. Infinite beyond the frame.
layout(std430) buffer Patches { float patches[]; };
// x, y, and 1 if it is visible.
layout(std430) writeonly buffer Results { vec4 results[]; };

const int radius = 7, side = 2 * radius + 1;

int patch_index(ivec2 tap) {
    return ((tap.y + radius) * side + tap.x + radius) * count + int(gl_GlobalInvocationID.x);
}

void take_patch(inout Point point) {
    for (int i = 0; i < side * side; ++i) {
        ivec2 tap = ivec2(i % side, i / side) - radius;
        vec2 position = point.position + vec2(tap);
        patches[patch_index(tap)] = in_frame(position) ? value_at(picture, position).r : infinity();
    }
    point.shape = mat2(1.0);
    point.offset = 0.0;
}

void store(Point point) {
    points[gl_GlobalInvocationID.x] = point;
    results[gl_GlobalInvocationID.x] = vec4(point.position, point.visible, 0.0);
}
