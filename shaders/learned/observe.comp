// The correlation look-up. Each candidate gets a slice with its offset, its correlation and whether it leaves
// the frame. The other slices hold the correlations in a window around the pixel's own flow.
#include "learned/candidates.glsl"
#include "learned/descriptor.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform int source_frame;
layout(rgba16f) uniform writeonly image2DArray observation;

const int radius = 3, side = 2 * radius + 1;

float correlation(vec4 own[descriptor_slices], vec2 landing) {
    int first_layer = (source_frame ^ 1) * descriptor_slices;
    float sum = 0.0;
    for (int i = 0; i < descriptor_slices; ++i)
        sum += dot(own[i], textureLod(descriptors, vec3(to_texture(landing), first_layer + i), 0.0));
    // The sampler repeats the edge, where the network expects zeros.
    vec2 coverage = clamp(min(landing + 1.0, vec2(size) - landing), 0.0, 1.0);
    return sum * coverage.x * coverage.y;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    int slice = int(gl_WorkGroupID.z);
    vec4 descriptor[descriptor_slices] = descriptor_at(pixel, source_frame);
    vec2 own = flow_at(flow, pixel);

    vec4 values;
    if (slice < candidates) {
        vec2 other = candidate(pixel, slice, 1), landing = vec2(pixel) + other;
        vec2 offset = slice == 0 ? 0.3 * signed_log(own) : 0.5 * signed_log(4.0 * (other - own));
        values = vec4(offset, 2.0 * correlation(descriptor, landing), leaves_frame(landing));
    } else {
        for (int i = 0; i < 4; ++i) {
            int tap = 4 * (slice - candidates) + i;
            vec2 landing = vec2(pixel + ivec2(tap % side, tap / side) - radius) + own;
            values[i] = 2.0 * correlation(descriptor, landing) * float(tap < side * side);
        }
    }
    imageStore(observation, ivec3(pixel, slice), values);
}
