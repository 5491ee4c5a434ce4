// One pyramid level of both images. Positions are in this level's pixels, with centres at halves.
#ifndef FLOW_LEVEL_GLSL
#define FLOW_LEVEL_GLSL

uniform sampler2DArray images;
// Width, height and their reciprocals.
uniform vec4 level_size;
// The first image's layer, and the direction of the dispatch's first slice.
uniform ivec2 orientation;

// 0 is forward and 1 is backward; the source is the image that the flow starts from.
int direction() {
    return orientation.y + int(gl_WorkGroupID.z);
}

float source_at(vec2 position) {
    return textureLod(images, vec3(position * level_size.zw, orientation.x ^ direction()), 0.0).r;
}

float target_at(vec2 position) {
    return textureLod(images, vec3(position * level_size.zw, orientation.x ^ direction() ^ 1), 0.0).r;
}

bool in_frame(vec2 position) {
    vec2 middle = 0.5 * level_size.xy;
    return all(lessThanEqual(abs(position - middle), middle));
}

#endif
