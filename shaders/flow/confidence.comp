// Confidence in the forward flow: low where the backward flow does not cancel it (an occlusion or a mistake),
// where the flow changes abruptly, and where the patches have no texture.
#include "flow/visibility.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform sampler2D forward, backward;
uniform sampler2DArray patches;
// From full-resolution pixels to texture coordinates in `patches`.
uniform vec2 to_patches;
// flow::ConfidenceTuning explains these.
uniform float tolerance;
uniform float boundary_weight;
uniform float boundary_reach;
uniform float half_trust;
layout(r32f) uniform writeonly image2D confidence;

vec2 flow_at(sampler2D flow, vec2 position) {
    return textureLod(flow, position / vec2(size), 0.0).xy;
}

void main() {
    vec2 position = vec2(gl_GlobalInvocationID.xy) + 0.5;
    vec2 flow = flow_at(forward, position);
    vec2 landing = position + flow;
    float miss = length(flow + flow_at(backward, landing));

    // Second differences, so that a slanted surface is no boundary.
    vec2 across = vec2(boundary_reach, 0.0), down = across.yx;
    float bend = length(flow_at(forward, position + across) + flow_at(forward, position - across) - 2.0 * flow) +
                 length(flow_at(forward, position + down) + flow_at(forward, position - down) - 2.0 * flow);
    float error = (miss + boundary_weight * bend) / tolerance;

    float trust = textureLod(patches, vec3(position * to_patches, 0.0), 0.0).z;
    float value =
        texture_strength(position) * trust * (1.0 + half_trust) / (trust + half_trust) / (1.0 + error * error);
    imageStore(confidence, ivec2(gl_GlobalInvocationID.xy), vec4(lands_in_frame(landing) ? min(value, 1.0) : 0.0));
}
