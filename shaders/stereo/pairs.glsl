// Arithmetic on pairs of 16-bit integers. With this added, those up to 30,000 are also normal half floats,
// which sort as the integers do, so hardware for halves can find two minima at once.
const uint half_exponent = 0x04000400u;

uint least_of(uint a, uint b) {
#if HAS_PACKED_HALVES
    return packFloat2x16(min(unpackFloat2x16(a), unpackFloat2x16(b)));
#else
    return min(a & 0xffffu, b & 0xffffu) | (min(a, b) & 0xffff0000u);
#endif
}

// The high half of one pair, and the low half of the next.
uint straddle(uint lower, uint upper) {
    return (lower >> 16) | (upper << 16);
}

// The low half of one pair, and the high half of another.
uint splice(uint low, uint high) {
    return (low & 0xffffu) | (high & 0xffff0000u);
}

// In both halves.
uint lesser_half(uint pair) {
    return least_of(pair, straddle(pair, pair));
}
