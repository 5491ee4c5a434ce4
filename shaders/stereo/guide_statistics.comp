// The guide's mean and covariance in every window: summed down the columns (AXIS 1), then along the rows.
// variant: AXIS=0
// variant: AXIS=1
#include "stereo/guide.glsl"
#include "stereo/guided.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

uniform int radius;
// Three elements a pixel: the channels, their squares, and the products rg, rb and gb.
layout(std430) restrict buffer Moments { ivec4 moments[]; };
uniform sampler2D guide;
uniform float epsilon;
layout(std430) restrict writeonly buffer Guide { GuidePoint points[]; };

ivec3 centred_colour(ivec2 position) {
    return guide_levels(guide, origin + clamp_to_volume(position)) - 128;
}

void main() {
    ivec2 position = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(position, size))
        return;
    ivec3 sums[3] = {ivec3(0), ivec3(0), ivec3(0)};
#if AXIS == 1
    for (int i = -radius; i <= radius; ++i) {
        ivec3 colour = centred_colour(position + ivec2(0, i));
        sums[0] += colour;
        sums[1] += colour * colour;
        sums[2] += colour.rrg * colour.gbb;
    }
    for (int k = 0; k < 3; ++k)
        moments[3 * point_index(position) + k] = ivec4(sums[k], 0);
#else
    for (int i = -radius; i <= radius; ++i)
        for (int k = 0; k < 3; ++k)
            sums[k] += moments[3 * point_index(position + ivec2(i, 0)) + k].xyz;
    float area = float((2 * radius + 1) * (2 * radius + 1));
    vec3 mean = vec3(sums[0]) / area;
    vec3 variance = vec3(sums[1]) / area - mean * mean + epsilon;
    vec3 covariance = vec3(sums[2]) / area - mean.rrg * mean.gbb;

    vec3 lower, diagonal;
    diagonal.x = variance.r;
    lower.xy = covariance.xy / diagonal.x;
    diagonal.y = variance.g - lower.x * covariance.x;
    lower.z = (covariance.z - lower.y * covariance.x) / diagonal.y;
    diagonal.z = variance.b - lower.y * covariance.y - lower.z * lower.z * diagonal.y;
    points[point_index(position)] = GuidePoint(centred_colour(position), mean, lower, 1.0 / diagonal);
#endif
}
