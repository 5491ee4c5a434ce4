// Writes the new frame: blurred as far as it is in doubt, since a blur is less of a fault than speckles or a
// hole, and with the overlay on top.
#include "gpu/spiral.glsl"
#include "imaging/input.glsl"
#include "video/pair.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform sampler2D blended, doubts, overlay, verdict;
uniform float time, white;
uniform bool grey_target;
uniform writeonly image2D target;

// A pixel's doubt is mixed from its own, by this share of the logarithm, and that of taps this far away.
const float own_doubt = 0.2;
const float doubt_reach = 3.0;
// In grey levels: the doubt at which the blur has half its strength, and half its largest radius.
const float half_strength = 7.0;
const float half_radius = 20.0;
const float largest_radius = 5.8;
const int taps = 16;
// A tap's weight has halved at this many doubts from the colour around the pixel, which keeps edges.
const float edge_doubts = 1.0;
// The doubt at which that colour is half the neighbours' mean, so that a speckle is not kept as an edge.
const float half_speckle = 10.0;

vec4 blended_at(vec2 position) {
    return textureLod(blended, to_texture(position), 0.0);
}

vec4 softened(ivec2 pixel) {
    vec4 own = texelFetch(blended, pixel, 0), neighbours = vec4(0.0);
    float doubt_around = 0.0;
    for (int i = 0; i < 4; ++i) {
        doubt_around += 0.25 * textureLod(doubts, to_texture(vec2(pixel) + doubt_reach * corner(i)), 0.0).r;
        neighbours += 0.25 * blended_at(vec2(pixel) + 0.75 * corner(i));
    }
    float doubt = exp2(mix(log2(doubt_around + 0.01), log2(texelFetch(doubts, pixel, 0).r + 0.01), own_doubt));
    float radius = largest_radius * doubt / (doubt + half_radius);
    vec4 centre = mix(own, neighbours, rising(doubt, half_speckle)), sum = centre;
    float total = 1.0;
    for (int i = 0; i < taps; ++i) {
        vec4 tap = blended_at(vec2(pixel) + radius * (float(i) + 1.5) / float(taps) * spiral_direction(i));
        float weight = 1.0 - rising(difference(tap, centre), edge_doubts * doubt);
        sum += weight * tap;
        total += weight;
    }
    return own + rising(doubt, half_strength) * (sum / total - own);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(pixel, size))
        return;
    vec4 before = texelFetch(first, pixel, 0), after = texelFetch(second, pixel, 0);
    vec4 colour = time > 0.5 ? after : before;
    if (time > 0.0 && time < 1.0 && texelFetch(verdict, ivec2(0), 0).r == 0.0)
        colour = mix(softened(pixel), mix(before, after, time), texelFetch(overlay, pixel, 0).r);
    colour.rgb *= white;
    imageStore(target, pixel, grey_target ? vec4(luma(colour.rgb)) : colour);
}
