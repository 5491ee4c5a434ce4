// The mean of each cell's window, if that is narrow, in one pass.
// variant: WINDOW=7 LANES=16 RUN=2 SEGMENT=48
#define ELEMENT 16
#include "stereo/narrow_window.glsl"

// From a mean to a result.
uniform float gain;
layout(std430) restrict readonly buffer Costs { uvec4 costs[]; };
layout(std430) restrict writeonly buffer Means { uvec4 means[]; };

uvec4 costs_at(ivec2 position) {
    return costs[volume_index(clamp_to_volume(position), ELEMENT, element)];
}

void accumulate(inout ivec4 prefix[4], ivec2 position) {
    uvec4 entering = costs_at(position);
    uvec4 leaving = costs_at(position - ivec2(0, WINDOW)) * uint(window_is_full(position.y));
    for (int i = 0; i < 4; ++i)
        prefix[i] += ivec4(unpack_cells(entering[i]) - unpack_cells(leaving[i]));
}

void main() {
    if (!start_sliding())
        return;
    for (int y = corner.y - 2 * radius; y < end_row; y += rolled_step()) {
        add_row(y + radius);
        if (y < corner.y)
            continue;
        for (int x = 0; x < RUN; ++x) {
            uvec4 words;
            for (int i = 0; i < 4; ++i)
                words[i] = pack_low_bytes(gain * window_share * vec4(sums[x][i]) + rounding_offset);
            if (corner.x + x < size.x)
                means[volume_index(ivec2(corner.x + x, y), ELEMENT, element)] = words;
        }
    }
}
