// The masks of a level's two images, if MASKED. Their pyramid holds the share of each pixel that is inside.
#include "flow/level.glsl"

uniform sampler2DArray masks;

// How much a position counts, from 0 to 1. It falls steeply, since a little of a bright outside is enough to pull.
float mask_weight(vec2 position, int layer) {
#if MASKED
    float share = textureLod(masks, vec3(position * texel_size, layer), 0.0).r / 255.0;
    share *= share;
    share *= share;
    return share * share;
#else
    return 1.0;
#endif
}

float source_mask(vec2 position) {
    return mask_weight(position, first_layer ^ direction());
}

float target_mask(vec2 position) {
    return mask_weight(position, first_layer ^ direction() ^ 1);
}
