// What the stages from selection on share.
#ifndef STEREO_DISPARITY_GLSL
#define STEREO_DISPARITY_GLSL

#define unknown uintBitsToFloat(0x7f800000u)

// A key is a cost above the index of its disparity, so the least key is the winner and ties have one order.
const int index_bits = 11;
const uint index_mask = (1u << index_bits) - 1u;
const uint no_key = ~0u;

#endif
