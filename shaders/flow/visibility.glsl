// Whether a pixel's motion can be seen at all. Positions are in full-resolution pixels.
#include "flow/level.glsl"

uniform ivec2 size;
// From full-resolution pixels to the finest level's.
uniform float to_level;
// flow::ConfidenceTuning explains these.
uniform float half_variance;
uniform float tap_spacing;

// Patches can agree on sensor noise. Taps at pixel corners average most of it away, and leave the texture.
float texture_strength(vec2 position) {
    // Just over a half, so that every driver rounds a tie the same way.
    vec2 corner = floor(position * to_level + 0.501);
    float middle = source_at(corner);
    vec2 moments = vec2(0.0);
    for (int i = 0; i < 9; ++i) {
        float value = source_at(corner + tap_spacing * vec2(i % 3 - 1, i / 3 - 1)) - middle;
        moments += vec2(value, value * value) / 9.0;
    }
    float ratio = (moments.y - moments.x * moments.x) / half_variance;
    return ratio * ratio / (1.0 + ratio * ratio);
}

bool lands_in_frame(vec2 landing) {
    return all(lessThanEqual(abs(landing - 0.5 * vec2(size)), 0.5 * vec2(size)));
}
