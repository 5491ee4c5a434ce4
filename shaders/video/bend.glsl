// How far a point that accelerates lags behind one that moves evenly between the same two places.
#include "video/pair.glsl"

uniform float time;
// For each side, the acceleration times its weight, and the weight.
uniform sampler2DArray accelerations;

// The weight of the prior that there is no acceleration.
const float prior_weight = 0.2;
// As a multiple of the motion, so that no point turns back, and none wanders between two identical frames.
const float largest_bend = 1.0;

vec2 lag_of(vec2 start, vec2 motion) {
    vec3 sum = textureLod(accelerations, vec3(to_texture(start), 0.0), 0.0).xyz * (2.0 - time) +
               textureLod(accelerations, vec3(to_texture(start + motion), 1.0), 0.0).xyz * (1.0 + time);
    vec2 bend = 0.5 * sum.xy / (sum.z + prior_weight);
    bend *= min(largest_bend * length(motion) / max(length(bend), 1e-6), 1.0);
    return time * (1.0 - time) * bend;
}
