// The matching costs: what each keeps of a pixel, and how it compares two pixels.
// Every cost is a weighted sum of the terms that CENSUS_X, CENSUS_Y, COLOUR and INTERVAL switch on.
#define CENSUS_BITS (CENSUS_X * CENSUS_Y - 1)

struct Feature {
    uvec2 census;
    // For COLOUR the channels and the gradient; for INTERVAL the luma, and its bounds within half a pixel.
    vec4 levels;
};

uvec4 pack_feature(Feature feature) {
    return uvec4(feature.census, packHalf2x16(feature.levels.xy), packHalf2x16(feature.levels.zw));
}

Feature unpack_feature(uvec4 words) {
    return Feature(words.xy, vec4(unpackHalf2x16(words.z), unpackHalf2x16(words.w)));
}

// The cost of 128 census bits.
uniform float census_weight;
// Of the summed channel differences, or of the luma's for INTERVAL: the cost of a level, and the most levels.
uniform float colour_weight;
uniform float colour_limit;
// The same for the difference of the gradients.
uniform float gradient_weight;
uniform float gradient_limit;

// Adding `offset` takes no extra instruction.
float matching_cost(Feature left, Feature right, float offset) {
    float cost = offset;
#if CENSUS_BITS > 0
    int bits = bitCount(left.census.x ^ right.census.x);
#if CENSUS_BITS > 32
    bits += bitCount(left.census.y ^ right.census.y);
#endif
    // 1 + bits / 128. A conversion would queue behind bitCount for the GPU's slowest unit.
    float biased = intBitsToFloat(0x3f800000 + (bits << 16));
    cost = fma(biased, census_weight, cost - census_weight);
#endif
#if COLOUR
    vec4 difference = abs(left.levels - right.levels);
    cost += colour_weight * min(difference.r + difference.g + difference.b, colour_limit);
    cost += gradient_weight * min(difference.w, gradient_limit);
#endif
#if INTERVAL
    float left_gap = max(left.levels.x - right.levels.z, right.levels.y - left.levels.x);
    float right_gap = max(right.levels.x - left.levels.z, left.levels.y - right.levels.x);
    cost += colour_weight * clamp(min(left_gap, right_gap), 0.0, colour_limit);
#endif
    return cost;
}
