// The tile that a workgroup refines in shared memory. Its outer `halo` pixels are solved and thrown away,
// and the outermost stay at the base flow: a free rim would flatten slopes and leave seams.
//
// An invocation owns one red and one black pixel. Rows alternate in parity and the pitch is even, so a
// subgroup's accesses fall in 32 different banks. The padding lets every stencil read without a test.
const int side = 32;
const int halo = 3;
const int padding = 2;
const int pitch = side + 2 * padding;

shared float mean_image[pitch * pitch];
shared float temporal_difference[pitch * pitch];
shared float flow_u[pitch * pitch];
shared float flow_v[pitch * pitch];
shared float diffusivity[pitch * pitch];

struct Pixel {
    ivec2 local;
    ivec2 position;
    int index;
    // 1 towards each neighbour (left, right, up, down) that is in both the tile and the image.
    vec4 linked;
    vec2 base;
    vec2 increment;
    float data_weight;
};

Pixel locate_pixel(int colour) {
    Pixel pixel;
    ivec2 id = ivec2(gl_LocalInvocationID.xy), size = ivec2(level_size);
    pixel.local = ivec2(2 * id.x + ((id.y + colour) & 1), id.y);
    pixel.position = ivec2(gl_WorkGroupID.xy) * (side - 2 * halo) - halo + pixel.local;
    pixel.index = (pixel.local.y + padding) * pitch + pixel.local.x + padding;
    ivec2 before = min(pixel.local, pixel.position);
    ivec2 after = min(side - 1 - pixel.local, size - 1 - pixel.position);
    pixel.linked = inside(pixel.position, size)
                       ? vec4(greaterThan(ivec4(before.x, after.x, before.y, after.y), ivec4(0)))
                       : vec4(0.0);
    pixel.increment = vec2(0.0);
    return pixel;
}

bool is_within(Pixel pixel, int margin) {
    return inside(pixel.local - margin, ivec2(side - 2 * margin));
}

vec2 flow_at(int index) {
    return vec2(flow_u[index], flow_v[index]);
}

// What the padding holds is multiplied by zero, but must not be NaN.
void clear_padding() {
    int i = int(gl_LocalInvocationIndex);
    if (i < padding * pitch) {
        int along = i % pitch, near = i / pitch, far = pitch - 1 - near;
        ivec4 indices = ivec4(near, far, along, along) * pitch + ivec4(along, along, near, far);
        for (int k = 0; k < 4; ++k) {
            mean_image[indices[k]] = temporal_difference[indices[k]] = 0.0;
            flow_u[indices[k]] = flow_v[indices[k]] = diffusivity[indices[k]] = 0.0;
        }
    }
}
