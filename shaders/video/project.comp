// Each pixel of each frame claims the place where its flow has it at the new time. Where two surfaces meet
// there, the one in front is seen in both frames, so it matches better and wins.
#include "video/bend.glsl"
#include "video/claim.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

layout(r32ui) uniform uimage2DArray claims;

// Grey levels for each pixel of forward-backward error.
const float disagreement_cost = 2.0;
// In pixels, between the 2x2 taps that compare the frames.
const float tap_spacing = 3.0;

// How much the frames differ around the two ends of a motion, in grey levels.
float mismatch(vec2 start, vec2 motion) {
    float sum = 0.0;
    for (int corner = 0; corner < 4; ++corner) {
        vec2 tap = start + tap_spacing * vec2(corner & 1, corner >> 1) - 0.5 * tap_spacing;
        sum += dot(abs(colour_at(0, tap) - colour_at(1, tap + motion)), vec3(255.0 / 12.0));
    }
    return sum;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    int side = int(gl_GlobalInvocationID.z);
    if (!inside(pixel, size))
        return;
    vec2 motion = motion_at(side, vec2(pixel));
    vec2 start = vec2(pixel) - float(side) * motion;
    float disagreement = distance(motion, motion_at(1 - side, start + float(1 - side) * motion));
    float cost = mismatch(start, motion) + disagreement_cost * disagreement;

    ivec2 place = ivec2(round(start + time * motion - lag_of(start, motion)));
    if (inside(place, size) && all(lessThanEqual(abs(pixel - place), ivec2(claim_reach))))
        imageAtomicMin(claims, ivec3(place, side), make_claim(cost, pixel - place));
}
