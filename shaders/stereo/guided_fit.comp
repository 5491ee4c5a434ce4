// The first half of the guided filter with a narrow window: fits a model to each cell's window.
// variant: WINDOW=7 LANES=16 RUN=2 SEGMENT=48
#define ELEMENT 4
#include "stereo/guided.glsl"
#include "stereo/narrow_window.glsl"

layout(std430) restrict readonly buffer Guide { GuidePoint points[]; };
layout(std430) restrict readonly buffer Costs { uint costs[]; };
layout(std430) restrict writeonly buffer Models { ivec4 models[]; };

void add_moments(inout ivec4 prefix[4], ivec2 position, int sign, bool counts) {
    ivec3 colour = points[point_index(position)].colour;
    uint four = costs[volume_index(clamp_to_volume(position), 4, element)];
    ivec4 cells = sign * ivec4(unpack_cells(mix(0u, four, counts)));
    for (int i = 0; i < 4; ++i)
        prefix[i] += ivec4(colour, 1) * cells[i];
}

void accumulate(inout ivec4 prefix[4], ivec2 position) {
    add_moments(prefix, position, 1, true);
    add_moments(prefix, position - ivec2(0, WINDOW), -1, window_is_full(position.y));
}

void main() {
    if (!start_sliding())
        return;
    for (int y = corner.y - 2 * radius; y < end_row; y += rolled_step()) {
        add_row(y + radius);
        if (y < corner.y)
            continue;
        for (int x = 0; x < RUN; ++x) {
            ivec2 position = ivec2(corner.x + x, y);
            GuidePoint point = points[point_index(position)];
            for (int i = 0; i < 2; ++i) {
                ivec4 two = ivec4(fit_model(window_share * vec4(sums[x][2 * i]), point),
                                  fit_model(window_share * vec4(sums[x][2 * i + 1]), point));
                if (position.x < size.x)
                    models[model_index(position, element, i)] = two;
            }
        }
    }
}
