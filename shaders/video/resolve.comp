// Turns each side's claims into a motion for every pixel of the new frame, and finds which frames see it.
#include "video/bend.glsl"
#include "video/claim.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform usampler2DArray claims;
// The motion as two floats, the lag as two halves, and the second frame's share of the colour as a float.
layout(rgba32ui) uniform writeonly uimage2DArray paths;

// A frame sees a point if its own flow there agrees with the point's motion: to within these pixels, plus
// this share of the motion.
const float agreement_pixels = 3.0;
const float agreement_share = 0.2;
// Not 0, so that a point outside both frames still gets a colour.
const float visibility_outside = 0.001;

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
    vec2 motion = motion_at(side, vec2(pixel));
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

float visibility(int side, vec2 position, vec2 motion) {
    vec2 there = position_in(side, position, motion);
    float error =
        distance(motion, motion_at(side, there)) / (agreement_pixels + agreement_share * length(motion));
    return (inside(ivec2(round(there)), size) ? 1.0 : visibility_outside) / (1.0 + error * error);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    int side = int(gl_GlobalInvocationID.z);
    if (!inside(pixel, size))
        return;
    vec4 path = path_through(pixel, side);
    vec2 motion = path.zw, lag = lag_of(path.xy, motion), position = vec2(pixel) + lag;
    vec2 shares =
        vec2(1.0 - time, time) * vec2(visibility(0, position, motion), visibility(1, position, motion));
    float share = shares.y / (shares.x + shares.y);
    imageStore(paths, ivec3(pixel, side),
               uvec4(floatBitsToUint(motion), packHalf2x16(lag), floatBitsToUint(share)));
}
