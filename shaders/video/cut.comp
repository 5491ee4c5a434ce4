// Decides whether two frames have a cut between them. On a grid of windows, each far wider than the flow's
// patches, it tests whether one vector moves the first frame's gradients onto the second's. Flow between
// unrelated pictures can match each patch somewhere, but not whole windows.
#include "imaging/input.glsl"

const int grid = 32;
layout(local_size_x = grid, local_size_y = grid) in;

uniform sampler2D first, second, flow;
uniform int first_encoding, second_encoding;
uniform ivec2 size;
// Between a window's taps, in pixels.
uniform int spacing;
// 1 for a cut, else 0.
layout(r32f) uniform writeonly image2D verdict;

const int taps = 8;
// In grey levels between taps: less is noise.
const float least_contrast = 3.0;
const float least_correlation = 0.6;
// A featureless window that changes by this much has changed its content.
const float flat_change = 32.0;
const float least_found_share = 0.1;
const uint least_voters = 32u;

// Each axis votes alone, so that the edges of black bars, which survive any cut, cannot decide the result.
shared uint voters[2], found[2];

float brightness(sampler2D picture, int encoding, ivec2 position) {
    return luma(read_colour(picture, encoding, clamp(position, ivec2(0), size - 1)));
}

void vote(ivec2 centre, ivec2 shift) {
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
    for (int axis = 0; axis < 2; ++axis) {
        bool detailed = max(energy_a[axis], energy_b[axis]) > least_energy;
        if (detailed || abs(change) > flat_change)
            atomicAdd(voters[axis], 1u);
        if (detailed && product[axis] > least_correlation * sqrt(energy_a[axis] * energy_b[axis]))
            atomicAdd(found[axis], 1u);
    }
}

bool is_lost(int axis) {
    return voters[axis] >= least_voters && float(found[axis]) < least_found_share * float(voters[axis]);
}

void main() {
    if (gl_LocalInvocationIndex < 2u)
        voters[gl_LocalInvocationIndex] = found[gl_LocalInvocationIndex] = 0u;
    barrier();
    ivec2 centre = (2 * ivec2(gl_LocalInvocationID.xy) + 1) * size / (2 * grid);
    vote(centre, ivec2(round(texelFetch(flow, centre, 0).xy)));
    barrier();
    if (gl_LocalInvocationIndex == 0u)
        imageStore(verdict, ivec2(0), vec4(is_lost(0) || is_lost(1)));
}
