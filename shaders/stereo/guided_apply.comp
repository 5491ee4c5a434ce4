// The second half of the guided filter with a narrow window: applies the mean of the window's models to each
// cell.
//
// The models are the bulk of the filter's traffic, so no row of them is read again to leave the window. The
// sums just keep growing, and wrap. A result is the pixel's colour applied to the sums at the window's last
// row, less the same before its first row; and that early term is one number to remember, not four.
// variant: WINDOW=11 LANES=16 RUN=2 SEGMENT=48
#define ELEMENT 4
#include "stereo/guided.glsl"
#include "stereo/narrow_window.glsl"

// From the filtered cost to a result.
uniform float gain;
layout(std430) restrict readonly buffer Guide { GuidePoint points[]; };
layout(std430) restrict readonly buffer Models { ivec4 models[]; };
layout(std430) restrict writeonly buffer Costs { uint costs[]; };

void accumulate(inout ivec4 prefix[4], ivec2 position) {
    for (int i = 0; i < 2; ++i) {
        ivec4 two = models[model_index(clamp_to_volume(position), element, i)];
        prefix[2 * i] += unpack_values(two.xy);
        prefix[2 * i + 1] += unpack_values(two.zw);
    }
}

// In units of 1 / model_unit.x.
ivec4 apply_sums(int x, int y) {
    ivec3 colour = points[point_index(ivec2(corner.x + x, y))].colour;
    ivec4 factors = ivec4(colour, model_unit.x / model_unit.w);
    ivec4 results;
    for (int i = 0; i < 4; ++i) {
        ivec4 terms = factors * sums[x][i];
        results[i] = terms.x + terms.y + terms.z + terms.w;
    }
    return results;
}

void main() {
    if (!start_sliding())
        return;
    ivec4 early[WINDOW][RUN];
    for (int i = 0; i < WINDOW; ++i)
        for (int x = 0; x < RUN; ++x)
            early[i][x] = ivec4(0);
    for (int y = corner.y - 2 * radius; y < end_row; y += rolled_step()) {
        add_row(y + radius);
        uint results[RUN];
        for (int x = 0; x < RUN; ++x) {
            vec4 filtered = window_share / model_unit.x * vec4(apply_sums(x, y) - early[0][x]);
            results[x] = pack_cells(gain * min(filtered, 255.0));
            for (int i = 1; i < WINDOW; ++i)
                early[i - 1][x] = early[i][x];
            early[WINDOW - 1][x] = apply_sums(x, y + WINDOW);
        }
        for (int x = 0; x < RUN; ++x)
            if (y >= corner.y && corner.x + x < size.x)
                costs[volume_index(ivec2(corner.x + x, y), 4, element)] = results[x];
    }
}
