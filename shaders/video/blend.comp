// Colours the new frame. Each pixel averages what several motions from around it predict, favouring those on
// which the two frames agree. That corrects the flow's edges, and where no motion fits, the result is blurred
// instead of broken up.
#include "imaging/cubic.glsl"
#include "imaging/picture_target.glsl"
#include "video/pair.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform usampler2DArray paths;
uniform float white;
uniform sampler2D verdict;

// Sharper than Catmull-Rom, to make up for the averaging.
const float sharpness = 0.7;
// In grey levels: a smaller difference between the frames does not count against a motion.
const float noise = 2.0;
const int candidates = 5;
const ivec2 neighbours[candidates] = {{0, 0}, {4, 1}, {-1, 4}, {-4, -1}, {1, -4}};

// The middle two of the cubic's weights are positive, so one bilinear tap serves both: 9 taps for 16.
vec3 sharp_colour_at(int side, vec2 position) {
    vec2 base = floor(position);
    vec4 wx = cubic_weights(position.x - base.x, sharpness),
         wy = cubic_weights(position.y - base.y, sharpness);
    vec3 across = vec3(wx.x, wx.y + wx.z, wx.w), down = vec3(wy.x, wy.y + wy.z, wy.w);
    vec3 xs = base.x + vec3(-1.0, wx.z / across.y, 2.0), ys = base.y + vec3(-1.0, wy.z / down.y, 2.0);
    vec3 sum = vec3(0.0);
    for (int y = 0; y < 3; ++y)
        for (int x = 0; x < 3; ++x)
            sum += across[x] * down[y] * colour_at(side, vec2(xs[x], ys[y]));
    return sum;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(pixel, size))
        return;
    if (time == 0.0 || time == 1.0 || texelFetch(verdict, ivec2(0), 0).r > 0.0) {
        store_colour(pixel,
                     white * (time > 0.5 ? texelFetch(second, pixel, 0) : texelFetch(first, pixel, 0)).rgb);
        return;
    }
    vec4 sum = vec4(0.0);
    for (int side = 0; side < 2; ++side)
        for (int i = 0; i < candidates; ++i) {
            // The second side's neighbours lie between the first's, and further out.
            ivec2 offset =
                side == 0 ? neighbours[i] : neighbours[i] + ivec2(-neighbours[i].y, neighbours[i].x);
            uvec4 candidate = texelFetch(paths, ivec3(clamp(pixel + offset, ivec2(0), size - 1), side), 0);
            vec2 motion = uintBitsToFloat(candidate.xy), position = vec2(pixel) + unpackHalf2x16(candidate.z);
            vec3 before = sharp_colour_at(0, position_in(0, position, motion));
            vec3 after = sharp_colour_at(1, position_in(1, position, motion));
            float mismatch = dot(abs(before - after), vec3(255.0 / 3.0)) / noise;
            float share = uintBitsToFloat(candidate.w);
            // Where one frame hides this very pixel, the two are meant to differ.
            if (i == 0) {
                float seen_by_both = min(share * (1.0 - share) / (time * (1.0 - time)), 1.0);
                mismatch *= seen_by_both * seen_by_both;
            }
            sum += inversesqrt(1.0 + mismatch * mismatch) * vec4(mix(before, after, share), 1.0);
        }
    store_colour(pixel, white * sum.rgb / sum.w);
}
