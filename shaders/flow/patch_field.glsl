// A patch field has one texel for each `stride` x `stride` cell, and one layer for each direction.
// A texel holds the patch's flow (xy), how far to trust it from 0 to 1 (z), and its mean brightness (w).
#ifndef FLOW_PATCH_FIELD_GLSL
#define FLOW_PATCH_FIELD_GLSL
#include "flow/level.glsl"

uniform sampler2DArray patches;
uniform sampler2DArray coarser_patches;
uniform ivec2 grid;
uniform int stride;
// From this level's pixels to texture coordinates in `patches` and in `coarser_patches`.
uniform vec2 to_field;
uniform vec2 to_coarser_field;

// A level thinner than the stride has one row of cells, as thin as itself.
vec2 cell_centre(ivec2 cell) {
    return (vec2(cell) + 0.5) * min(vec2(stride), level_size);
}

vec4 patch_at(ivec2 cell, int layer) {
    return texelFetch(patches, ivec3(clamp(cell, ivec2(0), grid - 1), layer), 0);
}

vec4 patch_nearest(vec2 position, int layer) {
    return patch_at(ivec2(position / float(stride)), layer);
}

vec4 patches_around(vec2 position, int layer) {
    return textureLod(patches, vec3(position * to_field, layer), 0.0);
}

vec2 coarser_flow(vec2 position) {
    return 2.0 * textureLod(coarser_patches, vec3(position * to_coarser_field, direction()), 0.0).xy;
}

#endif
