// A claim on a pixel of the new frame: a cost in the top byte, so that atomicMin keeps the cheapest, and the
// way back to the claimant below it.

const uint unclaimed = 0xffffffffu;
const int claim_reach = 2047;

uint make_claim(float cost, ivec2 to_claimant) {
    uvec2 offset = uvec2(to_claimant) & 0xfffu;
    return uint(clamp(96.0 + 12.0 * cost, 0.0, 254.0)) << 24 | offset.y << 12 | offset.x;
}

ivec2 to_claimant(uint claim) {
    return ivec2(bitfieldExtract(int(claim), 0, 12), bitfieldExtract(int(claim), 12, 12));
}
