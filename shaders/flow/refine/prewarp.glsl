// Prewarp: pulls the target back along the base flow, so that only a small increment is left to find.
uniform sampler2D base_flow;
// flow::RefineTuning explains these.
uniform float untrusted_weight;
uniform float half_trust;

void prewarp(inout Pixel pixel) {
    ivec2 nearest = clamp(pixel.position, ivec2(0), ivec2(level_size) - 1);
    vec2 position = vec2(nearest) + 0.5;
    pixel.base = texelFetch(base_flow, nearest, 0).xy;
    float trust = patches_around(position, direction()).z;

    float source = source_at(position);
    float target = target_at(position + pixel.base);
    mean_image[pixel.index] = 0.5 * (source + target);
    temporal_difference[pixel.index] = target - source;

    // The data terms do not apply to a pixel that leaves the frame, and count less for an occluded one.
    bool has_stencil = is_within(pixel, 2) && pixel.linked == vec4(1.0);
    pixel.data_weight = has_stencil && in_frame(position + pixel.base)
                            ? (trust + untrusted_weight * half_trust) / (trust + half_trust)
                            : 0.0;
#if MASKED
    // The derivatives reach two pixels each way.
    for (int i = 0; i < 4; ++i) {
        vec2 corner = position + 3.0 * vec2(i & 1, i >> 1) - 1.5;
        pixel.data_weight *= source_mask(corner) * target_mask(corner + pixel.base);
    }
#endif
}
