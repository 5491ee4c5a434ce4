// Makes a chained flow fit to warp by. Its noise is smoothed away, or it would add up from frame to frame, and
// where it matches no better than the trend of its surroundings, that takes over. So what was covered recovers.
#include "flow/cells.glsl"
#include "gpu/spiral.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D flow, trend;
// As verify.comp writes them, for each of the two.
uniform sampler2D flow_verdicts, trend_verdicts;
uniform ivec2 size;
layout(rg32f) uniform writeonly image2D steadied;

const int pairs = 16;
// In pixels: the reach of the smoothing, and the departure that makes a neighbour part of something else.
const float reach = 12.0;
const float tolerance = 1.5;
// In pixels from the trend.
const float own_motion = 3.0;
// The correlations that are no match and a good one, and the lead from which the flow is preferred wholly.
const float no_match = 0.5, good_match = 0.75, clear_lead = 0.1;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(pixel, size))
        return;
    vec2 own = texelFetch(flow, pixel, 0).xy, general = flow_between_cells(trend, vec2(pixel));
    // The mean of two opposite neighbours is exact for any rotation or strain.
    vec3 sum = vec3(0.0, 0.0, 1.0);
    for (int i = 0; i < pairs; ++i) {
        ivec2 offset = ivec2(spiral_offset(i, reach * sqrt((float(i) + 0.5) / pairs)));
        offset = sign(offset) * min(abs(offset), min(pixel, size - 1 - pixel));
        vec2 departure = 0.5 * (texelFetch(flow, pixel + offset, 0).xy + texelFetch(flow, pixel - offset, 0).xy) - own;
        if (is_finite(departure.x + departure.y))
            sum += vec3(departure, 1.0) * max(1.0 - dot(departure, departure) / (tolerance * tolerance), 0.0);
    }
    vec2 in_cells = (vec2(pixel) + 0.5) / vec2(cell_side * textureSize(trend, 0));
    float match = textureLod(flow_verdicts, in_cells, 0.0).w, rival = textureLod(trend_verdicts, in_cells, 0.0).w;
    float trust = smoothstep(0.0, clear_lead, match - max(rival, no_match));
    // Far from the trend there may be another object, whose rim never matches well, and which would wear away.
    if (distance(own, general) > own_motion && inside(pixel + ivec2(own), size))
        trust = float(rival < max(match, good_match));
    bool is_known = is_finite(own.x + own.y);
    imageStore(steadied, pixel, vec4(is_known ? mix(general, own + sum.xy / sum.z, trust) : general, 0.0, 0.0));
}
