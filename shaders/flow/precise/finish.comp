// Gives each pixel the cells' flow. That smears a crack or an object's edge, so the pixel keeps the flow that it
// came with where that is far off and matches clearly better.
#include "flow/cells.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D cells, first, second;
uniform ivec2 size;
layout(rg32f) uniform image2D flow;

// In pixels.
const float least_departure = 0.3;
// Of the mismatch.
const float clearly_better = 0.4;

// The variance of the difference over 5x5 pixels. It is not finite at a mask.
float mismatch(vec2 position, vec2 motion) {
    vec2 moments = vec2(0.0);
    for (int i = 0; i < 25; i += rolled_step()) {
        vec2 tap = position + vec2(i % 5, i / 5) - 1.5;
        float difference =
            textureLod(second, (tap + motion) / vec2(size), 0.0).r - textureLod(first, tap / vec2(size), 0.0).r;
        moments += vec2(difference, difference * difference) / 25.0;
    }
    // A grey level of noise, so that nothing is clearly better in a blank region.
    return moments.y - moments.x * moments.x + 1.0;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(pixel, size))
        return;
    vec2 position = vec2(pixel), given = imageLoad(flow, pixel).xy, refined = flow_between_cells(cells, position);
    if (distance(given, refined) > least_departure && inside(ivec2(round(position + refined)), size)) {
        vec2 mismatches = vec2(mismatch(position, given), mismatch(position, refined));
        if (is_finite(mismatches.x + mismatches.y) && mismatches.x < clearly_better * mismatches.y)
            return;
    }
    imageStore(flow, pixel, vec4(refined, 0.0, 0.0));
}
