// One pyramid level of both images. Positions are in this level's pixels, with centres at halves.
#ifndef FLOW_LEVEL_GLSL
#define FLOW_LEVEL_GLSL

uniform sampler2DArray images;
uniform vec2 level_size;
// 1 / level_size.
uniform vec2 texel_size;
// The layer that holds the first image, and the direction of the dispatch's first slice.
uniform int first_layer;
uniform int first_direction;

// 0 is forward and 1 is backward; the source is the image that the flow starts from.
int direction() {
    return first_direction + int(gl_WorkGroupID.z);
}

float source_at(vec2 position) {
    return textureLod(images, vec3(position * texel_size, first_layer ^ direction()), 0.0).r;
}

float target_at(vec2 position) {
    return textureLod(images, vec3(position * texel_size, first_layer ^ direction() ^ 1), 0.0).r;
}

bool in_frame(vec2 position) {
    vec2 middle = 0.5 * level_size;
    return all(lessThanEqual(abs(position - middle), middle));
}

#endif
