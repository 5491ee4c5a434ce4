// Leaves every pixel of the new frame unclaimed.
#include "video/claim.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

layout(r32ui) uniform writeonly uimage2DArray claims;

void main() {
    imageStore(claims, ivec3(gl_GlobalInvocationID), uvec4(unclaimed));
}
