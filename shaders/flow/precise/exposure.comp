// The moments of both pictures' brightness, from which linearise.comp finds the local gain, offset and noise.
#include "flow/cells.glsl"
#include "flow/precise/row.glsl"

uniform sampler2D first, second;
uniform ivec2 size;
// Of 1, a and b; and of aa, bb and ab. Brightness is taken from mid-grey, for precision.
layout(rgba32f) uniform writeonly image2D sums, products;

void main() {
    ivec2 cell = row_cell();
    mat2x4 moments = mat2x4(0.0);
    if (inside(cell, grid))
        for (int i = 0; i < cell_side * cell_side; ++i) {
            ivec2 pixel = cell * cell_side + ivec2(i % cell_side, i / cell_side), tap = min(pixel, size - 1);
            vec2 pair = vec2(texelFetch(first, tap, 0).r, texelFetch(second, tap, 0).r) - 128.0;
            if (tap == pixel && is_finite(pair.x + pair.y))
                moments += mat2x4(vec4(1.0, pair, 0.0), vec4(pair.xyx * pair.xyy, 0.0));
        }
    if (average_along_row(moments)) {
        imageStore(sums, cell, moments[0]);
        imageStore(products, cell, moments[1]);
    }
}
