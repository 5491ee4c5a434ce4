// The guided filter in a time that does not depend on the window, as four sliding means of four values a
// cell. STEP 0 and 1 average colour x cost and the cost, and fit the models; STEP 2 and 3 average and apply
// those.
// variant: STEP=0 AXIS=1
// variant: STEP=1 AXIS=0
// variant: STEP=2 AXIS=0
// variant: STEP=3 AXIS=1
#include "stereo/guided.glsl"

uniform int radius;
// From the filtered cost to a result.
uniform float gain;
layout(std430) restrict readonly buffer Guide { GuidePoint points[]; };

#define ELEMENT 2

#if STEP == 0
layout(std430) restrict readonly buffer Source { uint source[]; };
#else
layout(std430) restrict readonly buffer Source { ivec4 source[]; };
#endif
#if STEP == 3
layout(std430) restrict writeonly buffer Target { uint target[]; };
#undef ELEMENT
#define ELEMENT 4
#else
layout(std430) restrict writeonly buffer Target { ivec4 target[]; };
#endif

// What 1 is in the fixed-point moments.
const vec4 moment_unit = vec4(1.0, 1.0, 1.0, 128.0);

ivec4 sums[4] = {ivec4(0), ivec4(0), ivec4(0), ivec4(0)};

void enter(ivec2 position, int element, int sign) {
#if STEP == 0
    ivec4 factors = sign * ivec4(points[point_index(position)].colour, moment_unit.w);
    uint cells = source[volume_index(position, 4, element / 2)] >> (16 * (element & 1));
    sums[0] += factors * int(cells & 0xffu);
    sums[1] += factors * int((cells >> 8) & 0xffu);
#else
    for (int i = 0; i < ELEMENT / 2; ++i) {
        ivec4 words = source[volume_index(position, 2, element * (ELEMENT / 2) + i)];
        sums[2 * i] += sign * unpack_values(words.xy);
        sums[2 * i + 1] += sign * unpack_values(words.zw);
    }
#endif
}

void emit(ivec2 position, int element) {
    float share = 1.0 / float(2 * radius + 1);
    vec4 means[ELEMENT];
    for (int i = 0; i < ELEMENT; ++i)
        means[i] = share * vec4(sums[i]);
#if STEP == 1
    GuidePoint point = points[point_index(position)];
    target[volume_index(position, 2, element)] =
        ivec4(fit_model(means[0] / moment_unit, point), fit_model(means[1] / moment_unit, point));
#elif STEP == 3
    vec4 factors = vec4(points[point_index(position)].colour, 1.0) / model_unit;
    vec4 costs = factors * mat4(means[0], means[1], means[2], means[3]);
    target[volume_index(position, 4, element)] = pack_cells(gain * min(costs, 255.0));
#else
    target[volume_index(position, 2, element)] = ivec4(pack_values(means[0]), pack_values(means[1]));
#endif
}

#include "stereo/wide_window.glsl"
