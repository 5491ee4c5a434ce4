// Sets every texel to the largest value, for atomicMin to lower.
layout(local_size_x = 32, local_size_y = 8) in;

layout(r32ui) uniform writeonly uimage2DArray minima;

void main() {
    imageStore(minima, ivec3(gl_GlobalInvocationID), uvec4(0xffffffffu));
}
