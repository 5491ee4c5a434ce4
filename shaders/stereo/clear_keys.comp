// Readies the right image's keys for selection.
#include "stereo/disparity.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

layout(r32ui) uniform writeonly uimage2D right_keys;

void main() {
    ivec2 position = ivec2(gl_GlobalInvocationID.xy);
    if (inside(position, imageSize(right_keys)))
        imageStore(right_keys, position, uvec4(no_key));
}
