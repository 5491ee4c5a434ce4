// Propagation, one jump-flood round: each patch tries the flows of four others, `jump` cells away.
// It reads the previous round and writes the next, so the result does not depend on scheduling.
// variant: PATCH=8 TEAM=8
// variant: PATCH=16 TEAM=32
#include "flow/patch_match.glsl"

uniform int jump;
uniform int random_trials;
uniform uint seed;
uniform vec2 disagreement_penalty;
uniform vec4 experiment;

vec3 neighbours[4];

Match evaluate_among_neighbours(vec2 flow) {
    Match match = evaluate(flow);
    for (int i = 0; i < 4; ++i)
        match.cost += disagreement_penalty.x * neighbours[i].z *
                      min(distance(flow, neighbours[i].xy), disagreement_penalty.y);
    return match;
}

void consider(vec2 candidate, vec2 start, inout Match best) {
    bool distinct = is_distinct(candidate, start);
    if (worth_evaluating(distinct)) {
        Match match = evaluate_among_neighbours(candidate);
        if (distinct && match.cost < best.cost)
            best = match;
    }
}

// Repeatable noise in the unit square, denser towards its middle.
vec2 random_offset(int trial) {
    uint bits = (uint(cell.x) * 0x9e3779b1u ^ uint(cell.y) * 0x85ebca77u) + (seed + uint(trial)) * 0xc2b2ae3du;
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 12)) * 0x297a2d39u;
    vec2 offset = unpackSnorm2x16(bits ^ (bits >> 15));
    return offset * length(offset);
}

void main() {
    locate_patch();
    vec2 start = patch_at(cell, direction()).xy;
    for (int i = 0; i < 4; ++i) {
        ivec2 other = clamp(cell + jump * axes[i], ivec2(0), grid - 1);
        neighbours[i] = patch_at(other, direction()).xyz;
        neighbours[i].xy += slope * vec2(stride * (cell - other));
        neighbours[i].z = mix(1.0, neighbours[i].z, experiment.y);
    }
    load_patch();

    Match best = evaluate_among_neighbours(start);
    for (int i = 0; i < 4; ++i)
        consider(neighbours[i].xy, start, best);
    if (experiment.z > 0.5)
        consider(-patch_nearest(centre + start, direction() ^ 1).xy, start, best);
    for (int trial = 0; trial < random_trials; ++trial)
        consider(best.flow + experiment.x * random_offset(trial), start, best);

    Match descended = evaluate_among_neighbours(descend(best));
    store_patch(descended.cost < best.cost ? descended : best);
}
