// Gives each hole the smaller of the nearest known disparities in its row. A workgroup has one row.
#include "stereo/disparity.glsl"

layout(local_size_x = 512) in;

uniform sampler2D source;
layout(r32f) uniform writeonly image2D target;
// For each row, whether it has any known pixel.
layout(std430) restrict writeonly buffer Rows { uint rows[]; };

// A bit for each pixel of the widest texture, and for each word of those a bit for whether it has a known
// pixel.
shared uint holes[1024];
shared uint known_words[32];

int known_before(int x) {
    int word = x / 32;
    uint bits = ~holes[word] & ((1u << (x % 32)) - 1u);
    if (bits != 0u)
        return 32 * word + findMSB(bits);
    int group = word / 32;
    for (bits = known_words[group] & ((1u << (word % 32)) - 1u); bits == 0u && group > 0;)
        bits = known_words[--group];
    word = 32 * group + findMSB(bits);
    return bits != 0u ? 32 * word + findMSB(~holes[word]) : -1;
}

int known_after(int x, int groups) {
    int word = x / 32;
    uint bits = ~holes[word] & (~0u << (x % 32));
    if (bits != 0u)
        return 32 * word + findLSB(bits);
    int group = word / 32;
    for (bits = known_words[group] & (~1u << (word % 32)); bits == 0u && group < groups - 1;)
        bits = known_words[++group];
    word = 32 * group + findLSB(bits);
    return bits != 0u ? 32 * word + findLSB(~holes[word]) : -1;
}

void main() {
    int width = imageSize(target).x;
    int words = (width + 31) / 32;
    int groups = (words + 31) / 32;
    int first = int(gl_LocalInvocationIndex);
    int y = int(gl_WorkGroupID.y);
    for (int word = first; word < words; word += 512)
        holes[word] = 32 * word + 32 > width ? ~0u << (width % 32) : 0u;
    if (first < 32)
        known_words[first] = 0u;
    barrier();
    for (int x = first; x < width; x += 512) {
        float disparity = texelFetch(source, ivec2(x, y), 0).x;
        if (is_finite(disparity))
            imageStore(target, ivec2(x, y), vec4(disparity));
        else
            atomicOr(holes[x / 32], 1u << (x % 32));
    }
    barrier();
    for (int word = first; word < words; word += 512)
        if (holes[word] != ~0u)
            atomicOr(known_words[word / 32], 1u << (word % 32));
    barrier();

    for (int x = first; x < width; x += 512) {
        if ((holes[x / 32] >> (x % 32) & 1u) == 0u)
            continue;
        ivec2 ends = ivec2(known_before(x), known_after(x, groups));
        ends = mix(ends, ends.yx, lessThan(ends, ivec2(0)));
        if (ends.x >= 0)
            imageStore(target, ivec2(x, y),
                       min(texelFetch(source, ivec2(ends.x, y), 0), texelFetch(source, ivec2(ends.y, y), 0)));
    }
    if (first == 0)
        rows[y] = known_after(0, groups) >= 0 ? 1u : 0u;
}
