// Up to seven levels of a luma pyramid at once: a workgroup halves its 64x64 tile again and again.
// variant: FROM_PICTURES=1 FIRST_STORED=0 LEVELS=7
// variant: FROM_PICTURES=0 FIRST_STORED=1 LEVELS=3
#include "gpu/unroll.glsl"
#include "imaging/input.glsl"

layout(local_size_x = 32, local_size_y = 8) in;

#if FROM_PICTURES
uniform sampler2D picture0, picture1;
uniform int encoding0, encoding1;
#else
uniform sampler2DArray base;
#endif
uniform ivec2 size;
uniform int first_layer;
layout(r32f) uniform writeonly image2DArray level0, level1, level2, level3, level4, level5, level6;

shared float halved[2][32][32];

// An invocation starts from four quads of 2x2 pixels.
ivec2 base_position(int quad, int i) {
    ivec2 local = ivec2(gl_LocalInvocationID.xy) + ivec2(0, 8 * quad);
    return min(64 * ivec2(gl_WorkGroupID.xy) + 2 * local + ivec2(i & 1, i >> 1), size - 1);
}

#if FROM_PICTURES
mat4 read_picture(sampler2D picture, int encoding) {
    vec3 texels[16];
    for (int i = 0; i < 16; ++i)
        texels[i] = texelFetch(picture, base_position(i / 4, i % 4), 0).rgb;
    mat4 quads;
    for (int i = 0; i < 16; ++i)
        quads[i / 4][i % 4] = luma(decode_colour(texels[i], encoding));
    return quads;
}

mat4 read_base(int layer) {
    return layer == 0 ? read_picture(picture0, encoding0) : read_picture(picture1, encoding1);
}
#else
mat4 read_base(int layer) {
    mat4 quads;
    for (int i = 0; i < 16; ++i)
        quads[i / 4][i % 4] = texelFetch(base, ivec3(base_position(i / 4, i % 4), layer), 0).r;
    return quads;
}
#endif

// OpenGL drops stores outside an image, so partial tiles need no test.
void store(int level, ivec3 position, float value) {
#define STORE(n, image) if (FIRST_STORED <= n && n < LEVELS && level == n) imageStore(image, position, vec4(value))
    STORE(0, level0);
    STORE(1, level1);
    STORE(2, level2);
    STORE(3, level3);
    STORE(4, level4);
    STORE(5, level5);
    STORE(6, level6);
}

void main() {
    int layer = first_layer + int(gl_WorkGroupID.z);
    ivec2 tile = ivec2(gl_WorkGroupID.xy);

    mat4 quads = read_base(layer);
    for (int row = 0; row < 4; ++row) {
        ivec2 local = ivec2(gl_LocalInvocationID.xy) + ivec2(0, 8 * row);
        for (int i = 0; i < 4; ++i)
            store(0, ivec3(64 * tile + 2 * local + ivec2(i & 1, i >> 1), layer), quads[row][i]);
        float mean = dot(quads[row], vec4(0.25));
        store(1, ivec3(32 * tile + local, layer), mean);
        halved[1][local.y][local.x] = mean;
    }

    for (int level = 2; level < LEVELS; ++level) {
        barrier();
        int side = 64 >> level, index = int(gl_LocalInvocationIndex), from = (level - 1) & 1;
        if (index < side * side) {
            ivec2 local = ivec2(index % side, index / side);
            // An odd side repeats the finer level's last row or column.
            ivec2 last = ((size - 1) >> (level - 1)) - 2 * side * tile;
            ivec2 low = min(2 * local, last), high = min(2 * local + 1, last);
            float mean = 0.25 * (halved[from][low.y][low.x] + halved[from][low.y][high.x] +
                                 halved[from][high.y][low.x] + halved[from][high.y][high.x]);
            halved[level & 1][local.y][local.x] = mean;
            store(level, ivec3(side * tile + local, layer), mean);
        }
    }
}
