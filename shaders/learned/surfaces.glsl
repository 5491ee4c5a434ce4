// The disparities that a pixel chooses from: the draft's, the classical one, and the nearest and the farthest
// among its neighbours in the draft. Where the draft has blurred or misplaced an edge, those are its two sides.
#include "learned/field.glsl"

// As flows.
uniform sampler2D draft, classical;
uniform sampler2D classical_confidence;

vec4 surfaces_at(ivec2 pixel) {
    vec4 surfaces = vec4(-flow_at(draft, pixel).x);
    surfaces.y = -flow_at(classical, pixel).x;
    for (int i = 0; i < 8; ++i) {
        float other = -flow_at(draft, pixel + 2 * neighbours[i]).x;
        surfaces.zw = vec2(max(surfaces.z, other), min(surfaces.w, other));
    }
    return surfaces;
}
