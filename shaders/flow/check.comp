// The forward-backward check as a pass of its own, for fields so large that fill.comp should not repeat it.

layout(local_size_x = 16, local_size_y = 8) in;

#include "flow/consistency.glsl"

layout(rgba32f) uniform writeonly image2DArray checked;

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    imageStore(checked, ivec3(cell, direction()), checked_patch(cell));
}
