// The disparity bilateral filter on one colour of a checkerboard; the other is copied. Holes stay holes.
#include "gpu/slice.glsl"
#include "stereo/disparity.glsl"
#include "stereo/guide.glsl"
#include "stereo/paths.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

uniform sampler2D source;
uniform sampler2D guide;
uniform int parity;
uniform int radius;
uniform float edge;
uniform float limit;
// From the distance and the squared colour step to a weight's binary logarithm.
uniform float distance_falloff;
uniform float colour_falloff;
layout(r32f) uniform writeonly image2D target;

float disparity_at(ivec2 position) {
    return inside(position, textureSize(source, 0)) ? texelFetch(source, position, 0).x : unknown;
}

float filtered(ivec2 position, float own) {
    vec4 candidates;
    for (int i = 0; i < 4; ++i) {
        float neighbour = disparity_at(position + path_direction(i));
        candidates[i] = is_finite(neighbour) ? neighbour : own;
    }
    if (all(lessThan(abs(candidates - own), vec4(edge))))
        return own;

    ivec3 colour = guide_levels(guide, position);
    float own_cost = 0.0;
    vec4 costs = vec4(0.0);
    for (int y = -radius; y <= radius; ++y)
        for (int x = -radius; x <= radius; ++x) {
            float disparity = disparity_at(position + ivec2(x, y));
            if (!is_finite(disparity))
                continue;
            int step = largest_step(colour, guide_levels(guide, position + ivec2(x, y)));
            float weight = exp2(dot(vec2(distance_falloff, colour_falloff), vec2(length(vec2(x, y)), step * step)));
            own_cost += weight * min(abs(own - disparity), limit);
            costs += weight * min(abs(candidates - disparity), limit);
        }
    for (int i = 0; i < 4; ++i)
        if (costs[i] < own_cost) {
            own_cost = costs[i];
            own = candidates[i];
        }
    return own;
}

void main() {
    ivec2 position = work_group().xy * ivec2(gl_WorkGroupSize.xy) + ivec2(gl_LocalInvocationID.xy);
    if (!inside(position, imageSize(target)))
        return;
    float disparity = disparity_at(position);
    if (!is_finite(disparity))
        disparity = unknown;
    else if (((position.x + position.y) & 1) == parity)
        disparity = filtered(position, disparity);
    imageStore(target, position, vec4(disparity));
}
