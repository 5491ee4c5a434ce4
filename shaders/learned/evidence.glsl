// What the passes that judge a full-size match share.
#include "learned/field.glsl"

// From prepare.comp, a layer for each frame.
uniform sampler2DArray pictures;

vec4 picture_at(ivec2 position, int layer) {
    return texelFetch(pictures, ivec3(clamped(position), layer), 0);
}

// Of the difference between two of their pixels.
float recolouring(vec4 change) {
    return log(1.0 + 8.0 * length(change.xyz));
}

// Stands in for the forward-backward error, where a matcher gives a confidence instead.
float implied_miss(float confidence) {
    return 0.1 / (confidence + 0.01);
}
