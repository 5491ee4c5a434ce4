// Whether a pixel's motion can be seen at all. Positions are in full-resolution pixels.
#include "flow/level.glsl"

uniform ivec2 size;
// A coarser level of the pyramid, which shows what surrounds a pixel.
uniform sampler2DArray wide_images;
// For the finest level and for that one: its scale (x), and flow::ConfidenceTuning's spacing of the taps (y),
// half variance (z) and half isotropy (w).
uniform vec4 local_test, wide_test;

float saturate_square(float ratio) {
    return ratio * ratio / (1.0 + ratio * ratio);
}

// Patches can agree on sensor noise. Means of 2x2 pixels average most of it away, and leave the texture.
// And where all gradients are parallel, no motion can be seen along the edges: the aperture problem.
float texture_strength(sampler2DArray level, vec2 position, vec4 test) {
    float to_level = test.x, tap_spacing = test.y, half_variance = test.z, half_isotropy = test.w;
    vec2 extent = vec2(textureSize(level, 0).xy);
    // Just over a half, so that every driver rounds a tie the same way.
    vec2 corner = floor(position * to_level + 0.501);
    float middle = textureLod(level, vec3(corner / extent, first_layer), 0.0).r;
    vec2 moments = vec2(0.0);
    vec3 structure = vec3(0.0);
    for (int i = 0; i < 9; ++i) {
        vec2 tap = corner + tap_spacing * vec2(i % 3 - 1, i / 3 - 1);
        // Kept off the frame, where a repeated edge would turn the gradient.
        tap = max(min(tap, extent - 1.0), 1.0);
        vec4 quad = textureGather(level, vec3(tap / extent, first_layer)) - middle;
        float value = dot(quad, vec4(0.25));
        moments += vec2(value, value * value) / 9.0;
        vec2 gradient = vec2(quad.y - quad.w, quad.z - quad.x);
        structure += gradient.xxy * gradient.xyy;
    }
    float trace = structure.x + structure.z;
    float isotropy = (structure.x * structure.z - structure.y * structure.y) / (trace * trace + 1e-6);
    return saturate_square((moments.y - moments.x * moments.x) / half_variance) *
           saturate_square(isotropy / half_isotropy);
}

bool lands_in_frame(vec2 landing) {
    return all(lessThanEqual(abs(landing - 0.5 * vec2(size)), 0.5 * vec2(size)));
}
