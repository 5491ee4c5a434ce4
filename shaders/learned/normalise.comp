// Scales each descriptor to unit length.
#include "gpu/unroll.glsl"

layout(local_size_x = 16, local_size_y = 4) in;

layout(rgba16f) uniform image2DArray descriptors;

void main() {
    const int count = 8;
    ivec3 first = ivec3(gl_GlobalInvocationID) * ivec3(1, 1, count);
    vec4 slices[count];
    float squares = 1e-4;
    for (int i = 0; i < count; ++i) {
        slices[i] = imageLoad(descriptors, first + ivec3(0, 0, i));
        squares += dot(slices[i], slices[i]);
    }
    for (int i = 0; i < count; ++i)
        imageStore(descriptors, first + ivec3(0, 0, i), slices[i] * inversesqrt(squares));
}
