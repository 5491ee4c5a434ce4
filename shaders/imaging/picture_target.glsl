// Writing a picture to a grey or colour texture of the caller's.
#include "imaging/input.glsl"

uniform writeonly image2D target;
uniform bool grey_target;

// White is 1.
void store_colour(ivec2 position, vec3 colour) {
    imageStore(target, position, vec4(grey_target ? vec3(luma(colour)) : colour, 1.0));
}
