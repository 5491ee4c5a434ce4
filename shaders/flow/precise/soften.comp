// A slight blur of one picture's luma, which takes out what the camera has aliased. Pixels outside the mask
// become infinite, and so does whatever a later filter makes of them.
// variant: MASKED=0
// variant: MASKED=1
layout(local_size_x = 32, local_size_y = 8) in;

uniform sampler2DArray images, masks;
uniform int layer;
uniform ivec2 size;
// Of each of a pixel's two neighbours along an axis.
uniform float side_weight;
layout(r32f) uniform writeonly image2D softened;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec3 weights = vec3(side_weight, 1.0 - 2.0 * side_weight, side_weight);
    float sum = 0.0, least_mask = 1.0;
    for (int i = 0; i < 9; ++i) {
        ivec3 tap = ivec3(clamp(pixel + ivec2(i % 3, i / 3) - 1, ivec2(0), size - 1), layer);
        sum += weights[i % 3] * weights[i / 3] * texelFetch(images, tap, 0).r;
#if MASKED
        least_mask = min(least_mask, texelFetch(masks, tap, 0).r);
#endif
    }
    imageStore(softened, pixel, vec4(least_mask > 0.0 ? sum : infinity()));
}
