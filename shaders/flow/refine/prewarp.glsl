// Prewarp: pulls the target back along the base flow, so that only a small increment is left to find.
uniform sampler2D base_flow;
// flow::RefineTuning explains these.
uniform float target_share;
uniform vec2 doubt;

void prewarp(inout Pixel pixel) {
    ivec2 nearest = clamp(pixel.position, ivec2(0), ivec2(level_size.xy) - 1);
    vec2 position = vec2(nearest) + 0.5;
    pixel.base = texelFetch(base_flow, nearest, 0).xy;
    pixel.trust = patches_around(position, direction()).z;

    float source = source_at(position);
    float target = target_at(position + pixel.base);
    mean_image[pixel.index] = mix(source, target, target_share);
    temporal_difference[pixel.index] = target - source;

    // The images say nothing about a pixel that leaves the frame, and little about an occluded one.
    bool has_stencil = inside(pixel.local - padding, ivec2(side - 2 * padding)) && pixel.linked == vec4(1.0);
    pixel.data_weight = has_stencil && in_frame(position + pixel.base)
                            ? (pixel.trust + doubt.x * doubt.y) / (pixel.trust + doubt.y)
                            : 0.0;
}
