// Each pixel of each frame claims the place where its motion has it at the new time. Where two surfaces meet
// there, the one in front is seen in both frames, so it matches better and wins.
#include "video/backdrop.glsl"
#include "video/bend.glsl"
#include "video/claim.glsl"
#include "video/motions.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

layout(r32ui) uniform uimage2DArray claims;

// In bits of mismatch: for each doubling of the forward-backward error, and for being in front.
const float disagreement_cost = 1.2;
const float claim_nearness = 2.2;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    int side = int(gl_GlobalInvocationID.z);
    if (!inside(pixel, size))
        return;
    vec4 own = texelFetch(motions, ivec3(pixel, side), 0);
    vec2 motion = own.xy, start = vec2(pixel) - float(side) * motion;
    float disagreement = distance(motion, motion_at(1 - side, start + float(1 - side) * motion).xy);
    float cost = own.z + disagreement_cost * log2(1.0 + disagreement) -
                 claim_nearness * nearness(motion, backdrop_at(pixel));

    ivec2 place = ivec2(round(start + time * motion - lag_of(start, motion)));
    if (inside(place, size) && all(lessThanEqual(abs(pixel - place), ivec2(claim_reach))))
        imageAtomicMin(claims, ivec3(place, side), make_claim(cost, pixel - place));
}
