// Labels and measures the islands within each tile. Every pixel points at its root, which alone has an area.
// With CORRELATIONS, only pixels at which the images agree count towards it.
// variant: CORRELATIONS=0
// variant: CORRELATIONS=1
#include "stereo/islands.glsl"

layout(local_size_x = 32, local_size_y = 16) in;

uniform sampler2D correlations;
uniform float least_correlation;
layout(r32ui) uniform writeonly uimage2D labels;
layout(r32ui) uniform writeonly uimage2D areas;

// For each row, the pixels that are not linked to their left neighbour, and those that do not count.
shared uint run_starts[tile.y], uncounted[tile.y];
shared uint parents[tile.x * tile.y];
shared uint counts[tile.x * tile.y];

uint root_of(uint node) {
    for (uint parent = parents[node]; parent != node; parent = parents[node])
        node = parent;
    return node;
}

void join(uint a, uint b) {
    while (a != b) {
        a = root_of(a);
        b = root_of(b);
        uint larger = max(a, b);
        b = min(a, b);
        // If another invocation gave it a parent first, that parent is still to be joined.
        uint parent = atomicMin(parents[larger], b);
        a = parent == larger ? b : parent;
    }
}

void main() {
    ivec2 position = ivec2(gl_GlobalInvocationID.xy);
    uvec2 local = gl_LocalInvocationID.xy;
    uint node = gl_LocalInvocationIndex;
    float disparity = disparity_at(position);
    float left = disparity_at(position - ivec2(1, 0));
    float up = disparity_at(position - ivec2(0, 1));
    float up_left = disparity_at(position - 1);
    bool starts_run = local.x == 0u || !linked(disparity, left);

    if (local.x == 0u)
        run_starts[local.y] = uncounted[local.y] = 0u;
    counts[node] = 0u;
    barrier();
    if (starts_run)
        atomicOr(run_starts[local.y], 1u << local.x);
#if CORRELATIONS
    if (texelFetch(correlations, min(position, textureSize(correlations, 0) - 1), 0).x < least_correlation)
        atomicOr(uncounted[local.y], 1u << local.x);
#endif
    barrier();
    uint starts = run_starts[local.y];
    parents[node] = node - local.x + uint(findMSB(starts & (~0u >> (31u - local.x))));
    barrier();
    bool joined_to_the_left = !starts_run && linked(left, up_left) && linked(up, up_left);
    if (local.y > 0u && linked(disparity, up) && !joined_to_the_left)
        join(node, node - uint(tile.x));
    barrier();
    uint root = root_of(node);
    if (starts_run) {
        uint later_starts = starts >> local.x >> 1;
        int length = later_starts != 0u ? findLSB(later_starts) + 1 : 32 - int(local.x);
        atomicAdd(counts[root], uint(bitCount(bitfieldExtract(~uncounted[local.y], int(local.x), length))));
    }
    barrier();
    if (inside(position, imageSize(labels))) {
        ivec2 root_position = position - ivec2(local) + ivec2(root % 32u, root / 32u);
        imageStore(labels, position, uvec4(label_of(root_position)));
        imageStore(areas, position, uvec4(counts[node]));
    }
}
