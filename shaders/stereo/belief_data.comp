// A coarser level's data term: the sum of each pixel's children.
// variant: FINEST=0
// variant: FINEST=1
#include "stereo/belief_data.glsl"

layout(local_size_x = 256) in;

layout(std430) restrict writeonly buffer Coarser { vec4 coarser[]; };

void main() {
    int words = depth / 4;
    int row_length = (size.x + 1) / 2 * words;
    ivec2 item = ivec2(gl_GlobalInvocationID.xy);
    if (item.x >= row_length)
        return;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; ++i) {
        ivec2 child = 2 * ivec2(item.x / words, item.y) + ivec2(i & 1, i >> 1);
        if (inside(child, size))
            sum += data_term(child, item.x % words);
    }
    coarser[item.y * row_length + item.x] = sum;
}
