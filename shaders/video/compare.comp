// At half the resolution: the mismatch of the frames along each candidate path.
#include "video/candidates.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

// Four candidates to a layer.
layout(rgba16f) uniform writeonly image2DArray mismatches;

// In pixels, along the diagonal, to each of the two taps.
const float compare_spread = 1.5;

float mismatch_along(vec2 centre, vec4 path) {
    float sum = 0.0;
    for (int tap = -1; tap <= 1; tap += 2) {
        vec2 position = centre + compare_spread * float(tap);
        sum += difference(colour_at(0, position_in(0, position, path)), colour_at(1, position_in(1, position, path)));
    }
    return log2(1.0 + 0.5 * sum / noise);
}

void main() {
    ivec2 pixel = 2 * ivec2(gl_GlobalInvocationID.xy);
    if (!inside(pixel, size))
        return;
    for (int layer = 0; layer < candidates / 4; ++layer) {
        vec4 found;
        for (int i = 0; i < 4; ++i)
            found[i] = mismatch_along(vec2(pixel) + 0.5, candidate_path(pixel, 4 * layer + i));
        imageStore(mismatches, ivec3(pixel / 2, layer), found);
    }
}
