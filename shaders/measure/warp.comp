// Pulls a picture back along a flow with the Catmull-Rom cubic. Whole-pixel motion copies samples exactly.
// variant: ALPHA=0 FALLBACK=0
// variant: ALPHA=1 FALLBACK=1
#include "imaging/cubic.glsl"
#include "measure/sampling.glsl"

layout(local_size_x = 16, local_size_y = 16) in;

uniform sampler2D picture, alpha, flow;
// With FALLBACK, it shows wherever the picture has nothing or is transparent. Otherwise that is 0.
uniform sampler2D fallback;
uniform bool grey_picture, grey_fallback;
uniform writeonly image2D warped;

vec4 texel(ivec2 position) {
    position = clamp(position, ivec2(0), size - 1);
    vec4 value = vec4(texelFetch(picture, position, 0).rgb, 1.0);
#if ALPHA
    value.a = texelFetch(alpha, position, 0).r;
#endif
    return grey_picture ? value.rrra : value;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(pixel, size))
        return;
    vec2 motion = texelFetch(flow, pixel, 0).xy;
    bool is_seen = is_finite(motion.x + motion.y) && in_frame(vec2(pixel) + motion);
    motion = is_seen ? motion : vec2(0.0);

    vec2 whole = floor(motion);
    vec4 across = cubic_weights(motion.x - whole.x, 0.5), down = cubic_weights(motion.y - whole.y, 0.5);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 16; ++i) {
        float weight = across[i % 4] * down[i / 4];
        // A sample that is not finite must not spread to pixels that do not use it.
        sum += mix(vec4(0.0), weight * texel(pixel + ivec2(whole) + ivec2(i % 4, i / 4) - 1), bvec4(weight != 0.0));
    }
#if FALLBACK
    vec4 other = texelFetch(fallback, pixel, 0);
    is_seen = is_seen && texel(pixel + ivec2(round(motion))).a > 0.0;
    imageStore(warped, pixel, is_seen ? sum : grey_fallback ? other.rrra : other);
#else
    imageStore(warped, pixel, is_seen ? sum : vec4(0.0));
#endif
}
