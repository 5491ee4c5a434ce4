// How well a flow lays the frame on the reference around each cell. The flow is in pixels or in cells.
#include "flow/cells.glsl"
#include "imaging/input.glsl"
#include "measure/sampling.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform sampler2D reference, frame, flow;
uniform int reference_encoding, frame_encoding;
// From pixels to texture coordinates in `flow`.
uniform vec2 to_flow;
// The flow at the cell's centre, its weight for a trend, and the correlation.
layout(rgba32f) uniform writeonly image2D cells;

const int taps = 6, spacing = 2;
// In grey levels squared: less contrast than this is noise.
const float noise_variance = 2.0;
// So that a flow which is known still counts where nothing better is near.
const float least_weight = 1e-6;

void main() {
    vec2 centre = min((vec2(gl_GlobalInvocationID.xy) + 0.5) * cell_side - 0.5, vec2(size - 1));
    vec3 sums = vec3(1e-6, 0.0, 0.0), products = vec3(0.0);
    for (int i = 0; i < taps * taps; i += rolled_step()) {
        vec2 position = floor(centre) + spacing * (vec2(i % taps, i / taps) - 0.5 * (taps - 1));
        vec2 landing = position + textureLod(flow, (position + 0.5) * to_flow, 0.0).xy;
        bool is_seen = all(bvec3(is_finite(landing.x + landing.y), in_frame(position), in_frame(landing)));
        vec3 here = read_colour(reference, reference_encoding, clamp(ivec2(position), ivec2(0), size - 1));
        vec3 there = decode_colour(value_at(frame, is_seen ? landing : centre).rgb, frame_encoding);
        vec2 pair = float(is_seen) * (vec2(luma(here), luma(there)) - 128.0);
        sums += vec3(is_seen, pair);
        products += pair.xyx * pair.xyy;
    }
    vec2 means = sums.yz / sums.x;
    vec3 spread = max(products / sums.x - means.xyx * means.xyy, 0.0);
    float correlation = spread.z * inversesqrt((spread.x + noise_variance) * (spread.y + noise_variance));
    correlation *= float(sums.x > taps * taps / 4);

    vec2 own = textureLod(flow, (centre + 0.5) * to_flow, 0.0).xy;
    float weight = pow(max(correlation, 1e-2), 16.0) + least_weight;
    imageStore(cells, ivec2(gl_GlobalInvocationID.xy),
               is_finite(own.x + own.y) ? vec4(own, weight, correlation) : vec4(0.0));
}
