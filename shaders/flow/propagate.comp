// Propagation, one jump-flood round: each patch tries the flows of four others, `jump` cells away.
// It reads the previous round and writes the next, so the result does not depend on scheduling.
// variant: PATCH=8 TEAM=8 MASKED=0
// variant: PATCH=16 TEAM=32 MASKED=1
#include "flow/patch_match.glsl"

uniform int jump;
// Whether the opposite direction has been matched too, and can suggest its own flow reversed.
uniform bool has_opposite;

void main() {
    locate_patch();
    vec2 start = flow_from(cell);
    vec2 neighbours[4];
    for (int i = 0; i < 4; ++i)
        neighbours[i] = flow_from(clamp(cell + jump * axes[i], ivec2(0), grid - 1));
    load_patch();

    Match best = evaluate(start);
    for (int i = 0; i < 4; ++i)
        consider(neighbours[i], start, best);
    if (has_opposite)
        consider(-patch_nearest(centre + start, direction() ^ 1).xy, start, best);
    search_at_random(start, best);
    descend_and_store(best);
}
