// Bilateral aggregation, or with TWO_SIDED adaptive support weights (Yoon, Kweon). A workgroup covers 64
// columns of a row, and takes the window in rounds of one batch of taps. It finds the round's weights once
// for all its disparities; then each invocation sums RUN pixels at 8 disparities, which share most costs and
// weights.
// variant: TWO_SIDED=0 RUN=8 WINDOW=15
// variant: TWO_SIDED=0 RUN=4 WINDOW=3
// variant: TWO_SIDED=1 RUN=4 WINDOW=63
// variant: TWO_SIDED=1 RUN=4 WINDOW=11 FEW_REGISTERS=1
#include "gpu/slice.glsl"
#include "gpu/unroll.glsl"
#include "stereo/volume.glsl"

layout(local_size_x = 128) in;

uniform sampler2D guide;
uniform sampler2D right_guide;
// From squared distance and squared colour difference to a weight's binary logarithm.
uniform float distance_falloff;
uniform float colour_falloff;
// From a mean to a result.
uniform float gain;
layout(std430) restrict readonly buffer Costs { uvec2 costs[]; };
layout(std430) restrict writeonly buffer Means { uvec2 means[]; };

const int columns = 64;
const int disparities = 16 * RUN;

// A row of the window is cut into equal batches. Taps past its end have no weight.
const int radius = WINDOW / 2;
const int batches = (WINDOW + 14) / 15;
const int batch = (WINDOW + batches - 1) / batches;

ivec2 first_offset(int round) {
    return ivec2(round % batches * batch, round / batches) - radius;
}

#include "stereo/support_weights.glsl"

// Placing a cell in a float's mantissa is faster than converting it. That adds these, which are subtracted from
// the means.
const vec4 bias = vec4(65536.0, 256.0, 65536.0, 256.0);

vec4 biased_cells(uint word) {
    const uvec4 masks = uvec4(0xffu) << uvec4(7, 15, 7, 15);
    // As variables, the exponents stay in registers and join the masks in one instruction.
    uvec4 exponents = floatBitsToUint(bias) * uint(rolled_step());
    return uintBitsToFloat(uvec2(word << 7, word >> 9).xxyy & masks | exponents);
}

uvec2 words[batch + RUN - 1];
mat2x4 sums[RUN], totals[RUN];

uvec2 read_word(ivec2 position, int element) {
    return costs[volume_index(clamp_to_volume(position), 8, element)];
}

// The tap's costs start at `first_word`.
void add_tap(int run, int lane, int round, int tap, int first_word) {
#if TWO_SIDED
    int farthest = (columns + disparities) / 4 + run - 2 * lane - 2;
    vec4 a = weights[round & 1][tap][farthest];
    vec4 b = weights[round & 1][tap][farthest + 1];
    vec4 c = weights[round & 1][tap][farthest + 2];
    float rights[11] = {a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w, c.x, c.y, c.z};
#endif
    for (int quad = 0; quad < RUN / 4; ++quad) {
        vec4 lefts = weights[round & 1][tap][run * (RUN / 4) + quad];
        for (int i = 0; i < 4; ++i)
            for (int word = 0; word < 2; ++word) {
                int x = 4 * quad + i;
                vec4 four = vec4(lefts[i]);
#if TWO_SIDED
                int match = x + 7 - 4 * word;
                four *= vec4(rights[match], rights[match - 1], rights[match - 2], rights[match - 3]);
                totals[x][word] += four;
#endif
                sums[x][word] += four * biased_cells(words[x + first_word][word]);
            }
    }
}

void main() {
    // Eight neighbouring invocations are two runs at four lanes, whose right weights lie in different banks.
    int index = int(gl_LocalInvocationIndex);
    int run = (index & 1) | (index >> 3 & (columns / RUN - 2));
    int lane = (index >> 1 & 7) | (index >> 3 & (disparities / 8 - 8));
    ivec3 corner = work_group() * ivec3(columns, 1, disparities);
    ivec2 position = corner.xy + ivec2(RUN * run, 0);
    bool wanted = position.x < size.x && corner.z + 8 * lane < depth;
    int element = wanted ? corner.z / 8 + lane : 0;

    for (int x = 0; x < RUN; ++x)
        sums[x] = totals[x] = mat2x4(0.0);
#ifdef FEW_REGISTERS
    // Nothing is read ahead, and only one tap's costs are held.
    for (int round = 0; round < WINDOW * batches; round += rolled_step()) {
        ivec2 first = position + first_offset(round);
        find_weights(corner, round);
        barrier();
        for (int i = 1; i < RUN; ++i)
            words[i] = read_word(first + ivec2(i - 1, 0), element);
        for (int tap = 0; tap < (wanted ? batch : 0); tap += rolled_step()) {
            for (int i = 1; i < RUN; ++i)
                words[i - 1] = words[i];
            words[RUN - 1] = read_word(first + ivec2(tap + RUN - 1, 0), element);
            add_tap(run, lane, round, tap, 0);
        }
    }
#else
    // Few invocations fit on a core, so each hides its own latency: it reads the colours a round ahead, and the
    // costs while it finds the weights.
    read_colours(corner, 0);
    for (int round = 0; round < WINDOW * batches; round += rolled_step()) {
        ivec2 first = position + first_offset(round);
        for (int i = 0; i < batch + RUN - 1; ++i)
            words[i] = read_word(first + ivec2(i, 0), element);
        find_weights(round);
        read_colours(corner, round + 1);
        barrier();
        if (wanted)
            for (int tap = 0; tap < batch; ++tap)
                add_tap(run, lane, round, tap, tap);
    }
#endif
#if !TWO_SIDED
    partial_totals[own_part()][own_quad()] = partial_total;
    barrier();
    for (int part = 0; part < parts; ++part)
        for (int x = 0; x < RUN; ++x)
            totals[x] += partial_totals[part][run * (RUN / 4) + x / 4][x % 4];
#endif

    for (int x = 0; x < RUN; ++x) {
        uvec2 results;
        for (int word = 0; word < 2; ++word)
            results[word] = pack_cells(gain * min(sums[x][word] / totals[x][word] - bias, 255.0));
        if (wanted && position.x + x < size.x)
            means[volume_index(position + ivec2(x, 0), 8, element)] = results;
    }
}
