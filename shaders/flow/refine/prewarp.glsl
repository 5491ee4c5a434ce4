// Prewarp: pulls the target back along the base flow, so that only a small increment is left to find.
uniform sampler2D base_flow;
// flow::RefineTuning explains this.
uniform vec2 doubt;

void prewarp(inout Pixel pixel) {
    ivec2 nearest = clamp(pixel.position, ivec2(0), ivec2(level_size.xy) - 1);
    vec2 position = vec2(nearest) + 0.5;
    pixel.base = texelFetch(base_flow, nearest, 0).xy;
    float trust = patches_around(position, direction()).z;

    float source = source_at(position);
    float target = target_at(position + pixel.base);
    mean_image[pixel.index] = 0.5 * (source + target);
    temporal_difference[pixel.index] = target - source;

    // The images say nothing about a pixel that leaves the frame, and little about an occluded one.
    bool has_stencil = is_within(pixel, 2) && pixel.linked == vec4(1.0);
    pixel.data_weight = has_stencil && in_frame(position + pixel.base)
                            ? (trust + doubt.x * doubt.y) / (trust + doubt.y)
                            : 0.0;
}
