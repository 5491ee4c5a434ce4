// On a grid of windows, each far wider than the flow's patches, tests whether one vector moves the first frame's
// gradients onto the second's. Flow between unrelated pictures can match each patch somewhere, but not whole
// windows.
#include "gpu/unroll.glsl"
#include "imaging/input.glsl"

// Small, so that the scattered reads are spread over many multiprocessors.
layout(local_size_x = 16) in;

uniform sampler2D first, second, flow;
uniform int first_encoding, second_encoding;
uniform ivec2 size;
// Between a window's taps, in pixels.
uniform int spacing;
// For each axis, whether the window has a say; then for each, whether its detail was found again.
layout(rgba8) uniform writeonly image2D votes;

const int taps = 8;
// In grey levels between taps: less is noise.
const float least_contrast = 3.0;
const float least_correlation = 0.6;
// A featureless window that changes by this much has changed its content.
const float flat_change = 32.0;

float brightness(sampler2D picture, int encoding, ivec2 position) {
    return luma(read_colour(picture, encoding, clamp(position, ivec2(0), size - 1)));
}

vec4 vote(ivec2 centre, ivec2 shift) {
    vec2 energy_a = vec2(0.0), energy_b = vec2(0.0), product = vec2(0.0);
    float change = 0.0;
    vec2 above[taps];
    for (int y = 0; y < taps; ++y) {
        vec2 left = vec2(0.0);
        for (int x = 0; x < taps; ++x) {
            ivec2 position = centre + (ivec2(x, y) - taps / 2) * spacing;
            vec2 here = vec2(brightness(first, first_encoding, position),
                             brightness(second, second_encoding, position + shift));
            if (x > 0 && y > 0) {
                vec2 a = here.x - vec2(left.x, above[x].x), b = here.y - vec2(left.y, above[x].y);
                energy_a += a * a;
                energy_b += b * b;
                product += a * b;
            }
            change += (here.y - here.x) / float(taps * taps);
            left = above[x] = here;
        }
    }
    const float least_energy = least_contrast * least_contrast * float((taps - 1) * (taps - 1));
    vec2 detailed = vec2(greaterThan(max(energy_a, energy_b), vec2(least_energy)));
    vec2 correlated = vec2(greaterThan(product, least_correlation * sqrt(energy_a * energy_b)));
    return vec4(max(detailed, float(abs(change) > flat_change)), detailed * correlated);
}

void main() {
    ivec2 window = ivec2(gl_GlobalInvocationID.xy);
    ivec2 centre = (2 * window + 1) * size / (2 * imageSize(votes));
    imageStore(votes, window, vote(centre, ivec2(round(texelFetch(flow, centre, 0).xy))));
}
