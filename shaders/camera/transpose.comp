// Exchanges a texture's rows and columns.
layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D source;
// The target's.
uniform ivec2 size;
// 1 for an axis of the source that is read backwards.
uniform ivec2 mirrored;
uniform writeonly image2D target;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (inside(pixel, size))
        imageStore(target, pixel, texelFetch(source, mix(pixel.yx, size.yx - 1 - pixel.yx, bvec2(mirrored)), 0));
}
