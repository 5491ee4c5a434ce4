// Confidence in the forward flow: low where the backward flow does not cancel it (an occlusion or a mistake),
// where the flow changes abruptly, and where neither the patches nor their surroundings have texture.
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
uniform float wide_tolerance;
uniform float half_difference;
layout(r32f) uniform writeonly image2D confidence;

vec2 flow_at(sampler2D flow, vec2 position) {
    return textureLod(flow, position / vec2(size), 0.0).xy;
}

float fading(float ratio) {
    return 1.0 / (1.0 + ratio * ratio);
}

// Second differences, so that a slanted surface is no boundary.
float bend(vec2 position, vec2 flow, float reach) {
    vec2 across = vec2(reach, 0.0), down = across.yx;
    return length(flow_at(forward, position + across) + flow_at(forward, position - across) - 2.0 * flow) +
           length(flow_at(forward, position + down) + flow_at(forward, position - down) - 2.0 * flow);
}

void main() {
    vec2 position = vec2(gl_GlobalInvocationID.xy) + 0.5;
    vec2 flow = flow_at(forward, position);
    vec2 landing = position + flow;
    float miss = length(flow + flow_at(backward, landing));

    float trust = textureLod(patches, vec3(position * to_patches, 0.0), 0.0).z;
    float measured = texture_strength(images, position, local_test) *
                     trust * (1.0 + half_trust) / (trust + half_trust) *
                     fading((miss + boundary_weight * bend(position, flow, boundary_reach)) / tolerance);

    // A blank face between edges that all move as one, such as a chessboard's square, moves with them.
    float wide_bend = bend(position, flow, wide_test.y / wide_test.x);
    float difference = target_at(landing * local_test.x) - source_at(position * local_test.x);
    float enclosed = texture_strength(wide_images, position, wide_test) * fading(difference / half_difference) *
                     fading((miss + boundary_weight * wide_bend) / wide_tolerance);

    float value = lands_in_frame(landing) ? min(max(measured, enclosed), 1.0) : 0.0;
    imageStore(confidence, ivec2(gl_GlobalInvocationID.xy), vec4(value));
}
