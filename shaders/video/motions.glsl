// What is known of each pixel of both frames.
#include "video/pair.glsl"

// In xy its motion, and in z that motion's mismatch. In w, 1 if it is a stray's, and down to -1 if an overlay
// covers it.
uniform sampler2DArray motions;

vec4 motion_at(int side, vec2 position) {
    return textureLod(motions, vec3(to_texture(position), side), 0.0);
}

// The mismatch, which an overlay excuses.
float unexplained(vec4 motion) {
    return motion.z * (1.0 + motion.w);
}
