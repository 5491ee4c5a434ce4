// Guides are RGBA8 copies of an image that steer the edge-aware stages.
#ifndef STEREO_GUIDE_GLSL
#define STEREO_GUIDE_GLSL

// 0 to 1, with the edge repeated.
vec3 guide_colour(sampler2D picture, ivec2 position) {
    return texelFetch(picture, clamp(position, ivec2(0), textureSize(picture, 0) - 1), 0).rgb;
}

ivec3 guide_levels(sampler2D picture, ivec2 position) {
    return ivec3(255.0 * guide_colour(picture, position) + 0.5);
}

int largest_step(ivec3 a, ivec3 b) {
    ivec3 steps = abs(a - b);
    return max(steps.r, max(steps.g, steps.b));
}

#endif
