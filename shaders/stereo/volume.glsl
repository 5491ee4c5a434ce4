// The layout of a stereo::Volume: one byte a cell, disparity fastest, then x, y and layer. A pixel has
// `depth` cells, a multiple of 16; those from `count` on are padding and hold anything.
#ifndef STEREO_VOLUME_GLSL
#define STEREO_VOLUME_GLSL

// The volume covers this part of the guide.
uniform ivec2 origin;
uniform ivec2 size;
uniform int depth;
uniform int minimum;
uniform int count;

// In elements of `cells` bytes.
uint volume_index(ivec2 position, int cells, int element) {
    return uint(position.y * size.x + position.x) * (uint(depth) / uint(cells)) + uint(element);
}

uint layer_length(int cells) {
    return uint(size.x * size.y) * (uint(depth) / uint(cells));
}

ivec2 clamp_to_volume(ivec2 position) {
    return clamp(position, ivec2(0), size - 1);
}

uvec4 unpack_cells(uint word) {
    return uvec4(word & 0xffu, (word >> 8) & 0xffu, (word >> 16) & 0xffu, word >> 24);
}

// Adding 2^23 leaves a value, rounded, in a float's low byte. That is four times as fast as converting it.
const float rounding_offset = 8388608.0;

uint pack_low_bytes(vec4 offset_values) {
    uvec4 bits = floatBitsToUint(offset_values);
    return bitfieldInsert(bitfieldInsert(bitfieldInsert(bits.x, bits.y, 8, 8), bits.z, 16, 8), bits.w, 24, 8);
}

uint pack_cells(vec4 values) {
    return pack_low_bytes(clamp(values, 0.0, 255.0) + rounding_offset);
}

// Cells 0 and 2 of a word, and cells 1 and 3, as pairs of 16 bits that one addition works on.
const uint pair_mask = 0x00ff00ffu;

uvec2 split_pairs(uint word) {
    return uvec2(word, word >> 8) & pair_mask;
}

// All ones in the bytes that are padding, of the word that starts at this cell.
uint padding_mask(int first_cell) {
    int real = count - first_cell;
    return mix(~0u << (8 * clamp(real, 0, 3)), 0u, real >= 4);
}

#endif
