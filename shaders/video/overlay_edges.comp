// Looks for the edges of overlays: subtitles, logos, black bars, and posts that things pass behind. Such a
// pixel stays as it is, while a neighbour changes and is unlike it in both frames.
#include "imaging/input.glsl"
#include "video/pair.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

uniform sampler2D flow;
// From 0 to 1: how still the pixel is, and how much it is such an edge.
layout(rg8) uniform writeonly image2D edges;
// The least distance of a changed pixel from the left, top, right and bottom. They must be cleared.
layout(r32ui) uniform uimage2DArray margins;

// A still pixel's brightness may change by these grey levels, plus this share of its contrast. Its colour may
// change by more, since in video it shares its chroma with neighbours that move.
const float still_noise = 3.0;
const float still_share = 0.065;
const float chroma_share = 0.2;
// In grey levels: the neighbour's contrast, and its change, that count half.
const float half_contrast = 48.0;
const float half_change = 9.5;
// The same for the difference along the flow.
const float half_unexplained = 5.3;
// In grey levels: more than the noise of a black bar.
const float least_change = 6.0;

shared uint own_margins[4];

// Only the workgroup's least distances go to memory.
void narrow_margins(ivec2 pixel, bool has_changed) {
    uint lane = gl_LocalInvocationIndex;
    if (lane < 4u)
        own_margins[lane] = 0xffffffffu;
    barrier();
    for (int i = 0; i < 4; ++i)
        if (has_changed)
            atomicMin(own_margins[i], uvec4(pixel, size - 1 - pixel)[i]);
    barrier();
    if (lane < 4u && own_margins[lane] < imageLoad(margins, ivec3(lane, 0, 0)).r)
        imageAtomicMin(margins, ivec3(lane, 0, 0), own_margins[lane]);
}

void main() {
    ivec2 pixel = min(ivec2(gl_GlobalInvocationID.xy), size - 1);
    vec4 before = texelFetch(first, pixel, 0), after = texelFetch(second, pixel, 0);
    narrow_margins(pixel, difference(before, after) > least_change);
    if (pixel != ivec2(gl_GlobalInvocationID.xy))
        return;
    float edge = 0.0, strongest = 0.0;
    for (int i = 0; i < 8; ++i) {
        // A knight's moves reach past a smoothed edge, and also into the gaps between the thinnest strokes.
        vec2 neighbour = vec2(pixel) + corner(i % 4) * (i < 4 ? vec2(1.0, 2.0) : vec2(2.0, 1.0));
        vec4 a = colour_at(0, neighbour), b = colour_at(1, neighbour);
        float contrast = min(difference(a, before), difference(b, after));
        strongest = max(strongest, contrast);
        edge = max(edge, rising(contrast, half_contrast) * rising(difference(a, b), half_change));
    }
    float change = max(255.0 * abs(luma(before.rgb - after.rgb)) / (still_noise + still_share * strongest),
                       difference(before, after) / (still_noise + chroma_share * strongest));
    float still = 1.0 - rising(change * change, 1.0);
    // In moving texture, some pixels keep their colour by chance. The flow takes those to a place that changes
    // to their colour, whereas it may well take one letter to another.
    vec2 landing = vec2(pixel) + texelFetch(flow, pixel, 0).xy;
    vec4 there = colour_at(1, landing);
    float by_chance = rising(difference(colour_at(0, landing), there), half_change) *
                      (1.0 - rising(difference(before, there), half_unexplained));
    imageStore(edges, pixel, vec4(still, still * edge * (1.0 - by_chance), 0.0, 0.0));
}
