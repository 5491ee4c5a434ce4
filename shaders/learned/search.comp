// The flow of whole pixels, within a window around the given one, whose descriptors are closest.
#include "learned/descriptor.glsl"

// The window is dealt out among the invocations along z.
const int parts = 16;
layout(local_size_x = 8, local_size_y = 4, local_size_z = parts) in;

uniform int source_frame;
uniform sampler2D flow;
uniform ivec2 reach;
layout(rg32f) uniform writeonly image2D found;

// Among equal matches, as in a flat region, the nearest wins.
const float distance_penalty = 1e-3;

// The cost and the offset.
shared vec3 bests[parts][4][8];

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    uvec3 local = gl_LocalInvocationID;
    vec2 centre = floor(flow_at(flow, pixel) + 0.5);
    vec4 own[descriptor_slices] = descriptor_at(pixel, source_frame);

    ivec2 sides = 2 * reach + 1;
    vec3 best = vec3(1e9, 0.0, 0.0);
    for (int tap = int(local.z); tap < sides.x * sides.y; tap += parts * rolled_step()) {
        ivec2 offset = ivec2(tap % sides.x, tap / sides.x) - reach, position = pixel + ivec2(centre) + offset;
        vec4 other[descriptor_slices] = descriptor_at(position, source_frame ^ 1);
        // This is 1 - correlation, but exactly zero for equal descriptors however they were rounded.
        float cost = 0.0;
        for (int i = 0; i < descriptor_slices; ++i)
            cost += 0.5 * dot(own[i] - other[i], own[i] - other[i]);
        cost = mix(1.0, cost, inside(position, size)) + distance_penalty * length(vec2(offset));
        best = cost < best.x ? vec3(cost, offset) : best;
    }
    bests[local.z][local.y][local.x] = best;
    barrier();

    if (local.z == 0) {
        for (int part = 1; part < parts; ++part) {
            vec3 rival = bests[part][local.y][local.x];
            best = rival.x < best.x ? rival : best;
        }
        imageStore(found, pixel, vec4(centre + best.yz, 0.0, 0.0));
    }
}
