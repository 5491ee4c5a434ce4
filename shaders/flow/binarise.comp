// A mask as 0 and 1. Without one, every pixel is inside.
#include "camera/level.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

uniform sampler2D mask;
uniform bool has_mask;
layout(r8) uniform writeonly image2D binary;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (inside(pixel, imageSize(binary)))
        imageStore(binary, pixel, vec4(!has_mask || level_at(mask, pixel) != 0.0));
}
