// The motion that most of a pixel's surroundings have, and which of two surfaces is in front.
#include "video/pair.glsl"

uniform sampler2D backdrop;

// In pixels: the departure from the backdrop's motion that counts half.
const float half_nearness = 4.3;

vec2 backdrop_at(ivec2 pixel) {
    return textureLod(backdrop, to_texture(vec2(pixel)), 0.0).xy;
}

// From 0 to 1. Both frames may see both surfaces, as with a ball over grass or a subtitle over a pan. The one
// in front is then nearly always the one that moves unlike the rest.
float nearness(vec2 motion, vec2 behind) {
    return 1.0 - half_nearness / (half_nearness + distance(motion, behind));
}
