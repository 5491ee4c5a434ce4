// Gives each pixel the motion of a stray in its tile or the next, if that explains it better than its own.
#include "video/motions.glsl"
#include "video/window.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform sampler2DArray strays;
// In pixels.
uniform int tile_side;
layout(rgba16f) uniform writeonly image2DArray adopted;

// In bits: how much better the stray's motion must match, and how much more for each bit by which the pixel
// where it lands is better explained than this one.
const float stray_margin = 0.7;
const float theft_cost = 0.33;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    int side = int(gl_GlobalInvocationID.z);
    if (!inside(pixel, size))
        return;
    vec4 best = texelFetch(motions, ivec3(pixel, side), 0);
    float own = unexplained(best), least = own;
    if (own > stray_margin) {
        Window window = window_around(side, pixel);
        for (int i = 0; i < 9; i += rolled_step()) {
            ivec2 tile = clamp(pixel / tile_side + ivec2(window_offset(i)), ivec2(0), textureSize(strays, 0).xy - 1);
            vec2 stray = texelFetch(strays, ivec3(tile, side), 0).xy;
            if (stray == vec2(0.0))
                continue;
            float found = window_mismatch(window, stray);
            float cost = found + stray_margin +
                         theft_cost * max(own - motion_at(1 - side, landing(window, stray)).z, 0.0);
            if (cost < least) {
                least = cost;
                best = vec4(stray, found, 1.0);
            }
        }
    }
    imageStore(adopted, ivec3(pixel, side), best);
}
