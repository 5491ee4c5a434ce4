// Eight channels of evidence on a full-size flow: how far the backward flow misses, how much the colour and the
// detail change, whether it leaves the frame, how it differs from a reference, and the normal flow that remains.
// variant: BY_CONFIDENCE=0
// variant: BY_CONFIDENCE=1
#include "learned/evidence.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform int source_layer;
uniform sampler2D flow;
// The backward flow, or BY_CONFIDENCE a map of that.
uniform sampler2D check;
// Its mean is taken over four pixels at this distance.
uniform sampler2D reference;
uniform int reference_reach;
layout(rgba16f) uniform writeonly image2DArray evidence;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec2 own = flow_at(flow, pixel), landing = vec2(pixel) + own;
    vec2 expected = vec2(0.0), slope = vec2(0.0);
    for (int i = 0; i < 4; ++i) {
        expected += 0.25 * flow_at(reference, pixel + reference_reach * neighbours[i]);
        slope += 0.5 * vec2(neighbours[i]) * picture_at(pixel + neighbours[i], source_layer).w;
    }
    vec4 found = textureLod(pictures, vec3(to_texture(landing), source_layer ^ 1), 0.0);
    vec4 change = found - picture_at(pixel, source_layer);
#if BY_CONFIDENCE
    float miss = implied_miss(texelFetch(check, clamped(pixel), 0).x);
#else
    float miss = length(own + textureLod(check, to_texture(landing), 0.0).xy);
#endif
    vec2 normal_flow = -slope * change.w / (dot(slope, slope) + 0.3);

    imageStore(evidence, ivec3(pixel, 0),
               vec4(log(1.0 + miss), recolouring(change), abs(change.w), leaves_frame(landing)));
    imageStore(evidence, ivec3(pixel, 1), vec4(signed_log(4.0 * (own - expected)), signed_log(4.0 * normal_flow)));
}
