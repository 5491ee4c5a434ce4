// Reading the caller's pictures. `encoding` is imaging::Input's; values run from 0 to 255.
#ifndef IMAGING_INPUT_GLSL
#define IMAGING_INPUT_GLSL

const int encoding_grey = 0;
const int encoding_colour = 1;
const int encoding_srgb = 2;
const int encoding_grey_srgb = 3;

// It branches, so fetch all of a batch before decoding any, or each fetch waits for the one before.
vec3 decode_colour(vec3 value, int encoding) {
    if (encoding == encoding_grey || encoding == encoding_grey_srgb)
        value = value.rrr;
    // The sampler has linearised sRGB. Undo that, so that the same bytes give the same result in any format.
    if (encoding == encoding_srgb || encoding == encoding_grey_srgb) {
        vec3 curved = 1.055 * pow(value, vec3(1.0 / 2.4)) - 0.055;
        return round(255.0 * mix(curved, 12.92 * value, lessThan(value, vec3(0.0031308))));
    }
    // One NaN, infinity or huge value in a float picture would otherwise spread over the whole result.
    const float darkest = -64.0, brightest = 256.0; // White is 1.
    return is_finite(value.r + value.g + value.b) ? 255.0 * clamp(value, darkest, brightest) : vec3(0.0);
}

// The position must be inside the picture.
vec3 read_colour(sampler2D picture, int encoding, ivec2 position) {
    return decode_colour(texelFetch(picture, position, 0).rgb, encoding);
}

// Rec. 601, arranged so that grey stays exact.
float luma(vec3 colour) {
    return colour.g + 0.299 * (colour.r - colour.g) + 0.114 * (colour.b - colour.g);
}

#endif
