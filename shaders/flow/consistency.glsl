// The forward-backward check of one patch.
#include "flow/patch_field.glsl"

// flow::CheckTuning explains these.
uniform float tolerance;
uniform float bend_tolerance;
uniform float relative_bend;

// The squared distance from a flow to the nearest way of continuing its neighbours' along one axis.
float squared_bend(ivec2 cell, ivec2 axis, vec2 flow) {
    // Adjacent patches overlap and share their mistakes, so the neighbours are two cells away.
    vec2 ahead = patch_at(cell + 2 * axis, direction()).xy - flow;
    vec2 behind = patch_at(cell - 2 * axis, direction()).xy - flow;
    return min(min(dot(ahead, ahead), dot(behind, behind)), dot(ahead + behind, ahead + behind));
}

// The patch, with its trust lowered unless the opposite flow leads back to it.
vec4 checked_patch(ivec2 cell) {
    vec4 result = patch_at(cell, direction());
    vec2 flow = result.xy, landing = cell_centre(cell) + flow;
    // Interpolation is right on a slope, the nearest patch at a boundary.
    float miss = min(length(flow + patches_around(landing, direction() ^ 1).xy),
                     length(flow + patch_nearest(landing, direction() ^ 1).xy)) / tolerance;
    result.z *= in_frame(landing) ? 1.0 / (1.0 + (miss * miss) * (miss * miss)) : 0.0;

    // Two directions can make the same mistake, but then it seldom continues the surrounding flow.
    float allowed = bend_tolerance + relative_bend * length(flow);
    float bend = squared_bend(cell, ivec2(1, 0), flow) + squared_bend(cell, ivec2(0, 1), flow);
    result.z /= 1.0 + bend / (allowed * allowed);
    return result;
}
