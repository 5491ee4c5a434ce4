// The guide's mean and covariance in every window: summed down the columns (AXIS 1), then along the rows.
// variant: AXIS=0
// variant: AXIS=1
#include "stereo/guide.glsl"
#include "stereo/volume.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

uniform int radius;
// Three elements a pixel: the channels, their squares, and the products rg, rb and gb.
layout(std430) restrict buffer Moments { ivec4 moments[]; };
#if AXIS == 1
uniform sampler2D guide;
#else
uniform float epsilon;
// Three elements a pixel: the mean, and the covariance as L D L^T, first L's entries and then 1 / D.
// A grey guide makes the matrix nearly singular, which these factors bear in floats and an inverse does not.
layout(std430) restrict writeonly buffer Statistics { vec4 statistics[]; };
#endif

void main() {
    ivec2 position = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(position, size))
        return;
    ivec3 sums[3] = {ivec3(0), ivec3(0), ivec3(0)};
    int index = 3 * (position.y * size.x + position.x);
#if AXIS == 1
    for (int i = -radius; i <= radius; ++i) {
        ivec3 colour = guide_levels(guide, origin + clamp_to_volume(position + ivec2(0, i))) - 128;
        sums[0] += colour;
        sums[1] += colour * colour;
        sums[2] += colour.rrg * colour.gbb;
    }
    for (int k = 0; k < 3; ++k)
        moments[index + k] = ivec4(sums[k], 0);
#else
    for (int i = -radius; i <= radius; ++i)
        for (int k = 0; k < 3; ++k)
            sums[k] += moments[3 * (position.y * size.x + clamp(position.x + i, 0, size.x - 1)) + k].xyz;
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
    statistics[index] = vec4(mean, 0.0);
    statistics[index + 1] = vec4(lower, 0.0);
    statistics[index + 2] = vec4(1.0 / diagonal, 0.0);
#endif
}
