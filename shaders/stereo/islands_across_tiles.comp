// The rest of speckle removal. STEP 0 joins islands across the edges of tiles, STEP 1 adds up their areas,
// and STEP 2 removes the small ones.
// variant: STEP=0
// variant: STEP=1
// variant: STEP=2
#include "stereo/islands.glsl"

#if STEP == 0
// A tile's top row and left column.
layout(local_size_x = 32 + 16) in;
#else
layout(local_size_x = 32, local_size_y = 8) in;
#endif

layout(r32ui) uniform coherent uimage2D labels;
layout(r32ui) uniform uimage2D areas;
layout(r32f) uniform writeonly image2D target;

uint parent_of(uint label) {
    return imageLoad(labels, position_of(label)).x;
}

uint area_of(uint label) {
    return imageLoad(areas, position_of(label)).x;
}

uint root_of(uint label) {
    for (uint parent = parent_of(label); parent != label; parent = parent_of(label))
        label = parent;
    return label;
}

void join(uint a, uint b) {
    while (a != b) {
        a = root_of(a);
        b = root_of(b);
        // Islands that are both large stay, joined or not. This keeps the trees shallow.
        if (min(area_of(a), area_of(b)) > largest_speckle)
            return;
        uint larger = max(a, b);
        b = min(a, b);
        uint parent = imageAtomicMin(labels, position_of(larger), b);
        a = parent == larger ? b : parent;
    }
}

void main() {
#if STEP == 0
    int i = int(gl_LocalInvocationIndex);
    ivec2 position = ivec2(gl_WorkGroupID.xy) * tile + (i < tile.x ? ivec2(i, 0) : ivec2(0, i - tile.x));
    ivec2 across = position - (i < tile.x ? ivec2(0, 1) : ivec2(1, 0));
    if (linked(disparity_at(position), disparity_at(across)))
        join(label_of(position), label_of(across));
#else
    ivec2 position = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(position, imageSize(labels)))
        return;
    uint label = label_of(position);
#if STEP == 1
    uint area = area_of(label);
    if (area > 0u && parent_of(label) != label)
        imageAtomicAdd(areas, position_of(root_of(label)), area);
#else
    float disparity = disparity_at(position);
    bool kept = is_finite(disparity) && area_of(root_of(label)) > largest_speckle;
    imageStore(target, position, vec4(kept ? disparity : unknown));
#endif
#endif
}
