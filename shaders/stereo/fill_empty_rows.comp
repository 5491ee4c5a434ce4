// Rows without any known pixel take the smaller disparities of the nearest rows that had one.
layout(local_size_x = 256) in;

// For a map with no known pixel at all.
uniform float fallback;
layout(r32f) uniform image2D target;
layout(std430) restrict readonly buffer Rows { uint rows[]; };

void main() {
    ivec2 size = imageSize(target);
    int y = int(gl_WorkGroupID.y);
    if (rows[y] != 0u)
        return;
    ivec2 ends = ivec2(y);
    while (ends.x >= 0 && rows[max(ends.x, 0)] == 0u)
        --ends.x;
    while (ends.y < size.y && rows[min(ends.y, size.y - 1)] == 0u)
        ++ends.y;
    ends = mix(ends, ends.yx, bvec2(ends.x < 0, ends.y == size.y));
    for (int x = int(gl_LocalInvocationIndex); x < size.x; x += 256) {
        vec4 disparity = vec4(fallback);
        if (ends.x < size.y)
            disparity = min(imageLoad(target, ivec2(x, ends.x)), imageLoad(target, ivec2(x, ends.y)));
        imageStore(target, ivec2(x, y), disparity);
    }
}
