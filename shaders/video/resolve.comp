// Turns each side's claims into a motion for every pixel of the new frame.
#include "video/bend.glsl"
#include "video/claim.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform usampler2DArray claims;
uniform sampler2DArray motions;
// The motion, and the lag.
layout(rgba16f) uniform writeonly image2DArray paths;

// Rounding and magnification leave cracks, which a neighbour's claim closes.
uint claim_near(ivec2 pixel, int side) {
    uint claim = texelFetch(claims, ivec3(pixel, side), 0).r;
    if (claim == unclaimed)
        for (int y = -1; y <= 1; ++y)
            for (int x = -1; x <= 1; ++x)
                claim =
                    min(claim,
                        texelFetch(claims, ivec3(clamp(pixel + ivec2(x, y), ivec2(0), size - 1), side), 0).r);
    return claim;
}

// Where it starts in the first frame, and the motion.
vec4 path_of(int side, ivec2 pixel) {
    vec2 motion = texelFetch(motions, ivec3(clamp(pixel, ivec2(0), size - 1), side), 0).xy;
    return vec4(vec2(pixel) - float(side) * motion, motion);
}

vec4 path_through(ivec2 pixel, int side) {
    // What this side does not reach is hidden from it, so the other side's claim is used.
    for (int turn = 0; turn < 2; ++turn) {
        uint claim = claim_near(pixel, side ^ turn);
        if (claim != unclaimed)
            return path_of(side ^ turn, pixel + to_claimant(claim));
    }
    return path_of(side, pixel);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    int side = int(gl_GlobalInvocationID.z);
    if (!inside(pixel, size))
        return;
    vec4 path = path_through(pixel, side);
    imageStore(paths, ivec3(pixel, side), vec4(path.zw, lag_of(path.xy, path.zw)));
}
