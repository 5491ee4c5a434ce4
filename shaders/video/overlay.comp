// An overlay is the still pixels among many of its edges, and black bars.
#include "video/backdrop.glsl"

layout(local_size_x = 16, local_size_y = 8) in;

// As overlay_edges.comp writes them.
uniform sampler2D edges;
uniform usampler2DArray margins;
layout(r8) uniform writeonly image2D overlay;

// The window's 4x4 taps: the pixels between them, and how fast their weights fall with the squared distance.
const float overlay_spacing = 3.0;
const float overlay_falloff = 0.2;
// The share of edges in it from which a pixel starts to count, and how much more makes it sure.
const float least_edges = 0.051;
const float edges_span = 0.074;
// A still camera sees much that only looks like an overlay, such as the ground between two legs, so it needs
// this share more. The camera counts as half still at this speed.
const float still_camera_edges = 0.12;
const float slow_camera = 1.5;
// The share of still pixels among the 3x3 from which a pixel starts to count. A lone one is chance.
const float least_company = 0.12;
const float company_span = 0.1;
// A thin stroke fills little of the window, so edges that touch count more.
const float stroke_gain = 0.4;
// Video's black is at 16 grey levels.
const float brightest_bar = 0.1;

bool is_in_bar(ivec2 pixel) {
    uvec4 widths;
    for (int i = 0; i < 4; ++i)
        widths[i] = texelFetch(margins, ivec3(i, 0, 0), 0).r;
    bool has_picture = widths.x < uint(size.x);
    return has_picture && any(lessThan(uvec4(pixel, size - 1 - pixel), widths)) &&
           all(lessThan(texelFetch(first, pixel, 0).rgb, vec3(brightest_bar)));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (!inside(pixel, size))
        return;
    vec2 sum = vec2(0.0);
    for (int i = 0; i < 16; ++i) {
        vec2 offset = vec2(i % 4, i / 4) - 1.5;
        float edge = textureLod(edges, to_texture(vec2(pixel) + overlay_spacing * offset), 0.0).g;
        sum += exp2(-overlay_falloff * dot(offset, offset)) * vec2(edge, 1.0);
    }
    vec2 company = vec2(0.0);
    for (int i = 0; i < 4; ++i)
        company += 0.25 * textureLod(edges, to_texture(vec2(pixel) + 2.0 / 3.0 * corner(i)), 0.0).rg;
    vec2 own = texelFetch(edges, pixel, 0).rg;
    float least = least_edges + still_camera_edges * (1.0 - rising(length(backdrop_at(pixel)), slow_camera));
    float sure = own.r * smoothstep(least, least + edges_span, sum.x / sum.y + stroke_gain * own.g * company.g) *
                 smoothstep(least_company, least_company + company_span, company.r);
    imageStore(overlay, pixel, vec4(is_in_bar(pixel) ? 1.0 : sure));
}
