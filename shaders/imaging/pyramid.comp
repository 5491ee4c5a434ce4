// Up to seven levels of a luma pyramid at once: a workgroup halves its 64x64 tile again and again.
// variant: FROM_PICTURES=1 PLAIN=0 FIRST_STORED=0 LEVELS=7
// variant: FROM_PICTURES=1 PLAIN=1 FIRST_STORED=1 LEVELS=5
// variant: FROM_PICTURES=0 PLAIN=0 FIRST_STORED=1 LEVELS=3
// variant: FROM_PICTURES=1 PLAIN=1 FIRST_STORED=0 LEVELS=5 FEW_REGISTERS=1
#include "gpu/unroll.glsl"
#include "imaging/input.glsl"

// The first three halvings use a binomial filter, which needs a margin around the tile. Under a plain mean,
// fine stripes would become a moire that moves another way.
#define MARGIN(level) (7 >> (level))
#define SIDE(level) ((64 >> (level)) + 2 * MARGIN(level))
const vec4 binomial = vec4(1.0, 3.0, 3.0, 1.0) / 8.0;

// An invocation starts from a piece of one column, which it halves in its registers.
const int strips = 4, strip_rows = 20, taps = strip_rows + 2, lanes = strips * SIDE(0);
// How many of its rows are read together.
#ifdef FEW_REGISTERS
const int batch = 2;
#else
const int batch = taps;
#endif
layout(local_size_x = SIDE(0), local_size_y = strips) in;

#if FROM_PICTURES
uniform sampler2D picture0, picture1;
uniform int encoding0, encoding1;
#else
uniform sampler2DArray base;
#endif
uniform ivec2 size;
uniform int first_layer;
layout(r32f) uniform writeonly image2DArray level0, level1, level2, level3, level4, level5, level6;

shared float columns[strips * strip_rows / 2][SIDE(0)];
// The tile with its margin, at two levels in turn. Beyond the picture they repeat its edge.
shared float cells[2][SIDE(1)][SIDE(1)];

ivec2 corner(int level) {
    return (64 >> level) * ivec2(gl_WorkGroupID.xy) - MARGIN(level);
}

ivec2 position_of(int level, ivec2 cell) {
    return clamp(corner(level) + cell, ivec2(0), (size - 1) >> level);
}

ivec2 strip_cell(int row) {
    return ivec2(gl_LocalInvocationID.x, strip_rows * int(gl_LocalInvocationID.y) + row);
}

#if FROM_PICTURES
float[batch] read_picture(sampler2D picture, int encoding, int first) {
    vec3 texels[batch];
    for (int i = 0; i < batch; ++i)
        texels[i] = texelFetch(picture, position_of(0, strip_cell(first + i)), 0).rgb;
    float strip[batch];
    for (int i = 0; i < batch; ++i)
#if PLAIN
        strip[i] = luma(255.0 * (encoding == encoding_grey ? texels[i].rrr : texels[i]));
#else
        strip[i] = luma(decode_colour(texels[i], encoding));
#endif
    return strip;
}

float[batch] read_base(int layer, int first) {
    if (layer == 0)
        return read_picture(picture0, encoding0, first);
    return read_picture(picture1, encoding1, first);
}
#else
float[batch] read_base(int layer, int first) {
    float strip[batch];
    for (int i = 0; i < batch; ++i)
        strip[i] = texelFetch(base, ivec3(position_of(0, strip_cell(first + i)), layer), 0).r;
    return strip;
}
#endif

// OpenGL drops stores outside an image, so partial tiles need no test.
void store(int level, ivec2 cell, int layer, float value) {
    if (!inside(cell - MARGIN(level), ivec2(64 >> level)))
        return;
    ivec3 position = ivec3(corner(level) + cell, layer);
#define STORE(n, image) if (FIRST_STORED <= n && n < LEVELS && level == n) imageStore(image, position, vec4(value))
    STORE(0, level0);
    STORE(1, level1);
    STORE(2, level2);
    STORE(3, level3);
    STORE(4, level4);
    STORE(5, level5);
    STORE(6, level6);
}

#define FOUR(row, x) vec4(row[x], row[x + 1], row[x + 2], row[x + 3])

float halve(int level, ivec2 cell) {
    ivec2 nearest = position_of(level, cell) - corner(level), first = 2 * nearest;
    if (level == 1)
        return dot(binomial, FOUR(columns[nearest.y], first.x));
    int finer = (level - 1) & 1;
    vec4 values;
    for (int i = 0; i < 4; ++i)
        values[i] = level <= 3 ? 4.0 * binomial[i] * dot(binomial, FOUR(cells[finer][first.y + i], first.x))
                               : cells[finer][first.y + i / 2][first.x + i % 2];
    return dot(values, vec4(0.25));
}

void main() {
    int layer = first_layer + int(gl_WorkGroupID.z);
#ifdef FEW_REGISTERS
    vec4 window = vec4(0.0);
    for (int row = 0; row < taps; row += batch * rolled_step()) {
        float pair[batch] = read_base(layer, row);
        window = vec4(window.zw, pair[0], pair[1]);
        if (row == 0)
            continue;
        store(0, strip_cell(row - 2), layer, window.x);
        store(0, strip_cell(row - 1), layer, window.y);
        columns[strip_cell(row - 2).y / 2][gl_LocalInvocationID.x] = dot(binomial, window);
    }
#else
    float strip[taps] = read_base(layer, 0);
    for (int row = 0; row < strip_rows; ++row)
        store(0, strip_cell(row), layer, strip[row]);
    for (int row = 0; row < strip_rows; row += 2)
        columns[strip_cell(row).y / 2][gl_LocalInvocationID.x] = dot(binomial, FOUR(strip, row));
#endif

    for (int level = 1; level < LEVELS; ++level) {
        barrier();
        for (int first = 0; first < SIDE(level) * SIDE(level); first += lanes) {
            uint index = uint(first) + gl_LocalInvocationIndex, side = uint(SIDE(level));
            ivec2 cell = ivec2(index % side, index / side);
            if (cell.y < SIDE(level)) {
                float value = halve(level, cell);
                cells[level & 1][cell.y][cell.x] = value;
                store(level, cell, layer, value);
            }
        }
    }
}
