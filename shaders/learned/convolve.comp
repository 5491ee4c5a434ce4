// A convolution over up to three inputs side by side, with its bias, a residual and an activation.
// An invocation keeps the sums of a column of ROWS pixels by QUADS x 4 outputs in registers. All its neighbours
// read the same weights at the same time. A small level has too few pixels to fill a GPU, so there SPLIT
// invocations share each sum.
// variant: KERNEL=3 INPUTS=1 ROWS=8 SPLIT=1 QUADS=2 HALVES=0 STAGED=1024
// variant: KERNEL=4 INPUTS=1 ROWS=4 SPLIT=4 QUADS=2 HALVES=0 STAGED=0
// variant: KERNEL=1 INPUTS=3 ROWS=4 SPLIT=8 QUADS=2 HALVES=0 STAGED=0
#include "gpu/slice.glsl"
#include "gpu/unroll.glsl"

const int lanes_x = 16, lanes_y = 2;
layout(local_size_x = lanes_x, local_size_y = lanes_y, local_size_z = SPLIT) in;

// Images, because a load outside one gives the zeros that pad it.
layout(rgba16f) uniform readonly image2DArray input0, input1, input2, residual;
// For each input its first layer, its slices, and 1 if it has half the size.
uniform ivec4 layout0, layout1, layout2;
uniform ivec2 input_size, size;
uniform int stride;
uniform int output_slices;
uniform bool has_residual;
uniform int activation;
layout(rgba16f) uniform writeonly image2DArray result;

// learned::Weights gives the order. These two count quads of outputs.
layout(std430) restrict readonly buffer Weights { uvec4 words[]; };
uniform int first_weight, weights_per_group;

const int relu = 1, bounded = 2;

#if HALVES
#define Quad f16vec4
Quad stored(int first, int offset) {
    uvec4 word = words[(first >> 1) + offset / 2];
    uvec2 pairs = offset % 2 == 0 ? word.xy : word.zw;
    return Quad(unpackFloat2x16(pairs.x), unpackFloat2x16(pairs.y));
}
#else
#define Quad vec4
Quad stored(int first, int offset) {
    return uintBitsToFloat(words[first + offset]);
}
#endif

#if STAGED
// llvmpipe reads shared memory several times faster than a buffer, so a group's weights are copied there first.
shared vec4 staged[STAGED * QUADS];
#define weight(first, offset) staged[first + offset]
#else
#define weight stored
#endif

// The kernel's rows that one step takes. Those of a 3x3 kernel share most of their loads.
const int span = KERNEL == 3 ? 3 : 1;
const int steps_per_slice = KERNEL * KERNEL / span;
const int weights_per_step = span * 4 * QUADS;

Quad sums[ROWS][QUADS];

ivec2 tap_position(ivec2 pixel, int step_, int shift) {
#if KERNEL == 1
    return pixel >> shift;
#elif KERNEL == 3
    return pixel + ivec2(step_ - 1, -1);
#else
    ivec2 position = stride * pixel + ivec2(step_ / KERNEL, step_ % KERNEL) - (KERNEL - stride) / 2;
    // The edge is repeated up to a multiple of the stride.
    return mix(position, min(position, input_size - 1), lessThan(position, stride * size));
#endif
}

void multiply_add(Quad column[ROWS + span - 1], int first) {
    for (int tap = 0; tap < span; ++tap)
        for (int channel = 0; channel < 4; ++channel)
            for (int quad = 0; quad < QUADS; ++quad) {
                Quad factors = weight(first, (4 * tap + channel) * QUADS + quad);
                for (int row = 0; row < ROWS; ++row)
                    sums[row][quad] += column[row + tap][channel] * factors;
            }
}

// A macro, because drivers disagree on how to pass an image to a function.
#define ACCUMULATE(source, placing) \
    for (int i = part; i < placing.y * steps_per_slice; i += SPLIT * rolled_step()) { \
        int layer = placing.x + image * placing.y + i / steps_per_slice; \
        Quad column[ROWS + span - 1]; \
        for (int row = 0; row < ROWS + span - 1; ++row) { \
            ivec2 position = tap_position(top + ivec2(0, row), i % steps_per_slice, placing.z); \
            column[row] = Quad(imageLoad(source, ivec3(position, layer))); \
        } \
        multiply_add(column, first + i * weights_per_step); \
    } \
    first += placing.y * steps_per_slice * weights_per_step

void finish(ivec3 position, vec4 sum) {
    if (has_residual)
        sum += imageLoad(residual, position);
    // Whatever the pictures hold, the result must fit a half, and tanh must not overflow.
    sum = clamp(sum, activation == relu ? 0.0 : -1e4, 1e4);
    if (activation == bounded)
        sum = 2.0 * tanh(clamp(0.5 * sum, -8.0, 8.0));
    imageStore(result, position, sum);
}

#if SPLIT > 1
shared vec4 parts[SPLIT][ROWS * QUADS][lanes_x * lanes_y];
#endif

void main() {
    ivec2 top = (work_group().xy * ivec2(lanes_x, lanes_y) + ivec2(gl_LocalInvocationID.xy)) * ivec2(1, ROWS);
    int first_layer = QUADS * work_group().z, image = first_layer / output_slices;
    int first = first_weight + first_layer % output_slices / QUADS * weights_per_group;
    int part = SPLIT > 1 ? int(gl_LocalInvocationID.z) : 0;

    for (int quad = 0; quad < QUADS; ++quad) {
        Quad bias = stored(first, quad) * Quad(part == 0 ? 1.0 : 0.0);
        for (int row = 0; row < ROWS; ++row)
            sums[row][quad] = bias;
    }
    first += QUADS;
#if STAGED
    for (int i = int(gl_LocalInvocationIndex); i < weights_per_group - QUADS; i += lanes_x * lanes_y)
        staged[i] = stored(first, i);
    first = 0;
    barrier();
    if (!inside(top, size))
        return;
#endif

    ACCUMULATE(input0, layout0);
#if INPUTS > 1
    ACCUMULATE(input1, layout1);
#endif
#if INPUTS > 2
    ACCUMULATE(input2, layout2);
#endif

#if SPLIT == 1
    for (int i = 0; i < ROWS * QUADS; ++i)
        finish(ivec3(top.x, top.y + i / QUADS, first_layer + i % QUADS), vec4(sums[i / QUADS][i % QUADS]));
#else
    uint lane = gl_LocalInvocationIndex % (lanes_x * lanes_y);
    for (int i = 0; i < ROWS * QUADS; ++i)
        parts[part][i][lane] = vec4(sums[i / QUADS][i % QUADS]);
    barrier();
    for (int i = part; i < ROWS * QUADS; i += SPLIT) {
        vec4 sum = parts[0][i][lane];
        for (int other = 1; other < SPLIT; ++other)
            sum += parts[other][i][lane];
        finish(ivec3(top.x, top.y + i / QUADS, first_layer + i % QUADS), sum);
    }
#endif
}
