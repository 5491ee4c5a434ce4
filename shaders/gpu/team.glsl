// Teams of TEAM invocations (a power of two from 4 to 32) that work on one item together.
// Include it after the workgroup's layout. Every invocation of the workgroup must reach every call.
#ifndef GPU_TEAM_GLSL
#define GPU_TEAM_GLSL
#include "gpu/slice.glsl"

// A texture unit serves four neighbouring invocations at once if they read neighbouring texels. Where lanes
// read far apart and teams close together, INTERLEAVED_TEAMS makes the teams the neighbours.
#ifdef INTERLEAVED_TEAMS
const int lane_spacing = 32 / TEAM;
#else
const int lane_spacing = 1;
#endif

int team_index() {
    int index = int(gl_LocalInvocationIndex);
    return index % lane_spacing + index / (TEAM * lane_spacing) * lane_spacing;
}

int team_lane() {
    return int(gl_LocalInvocationIndex) / lane_spacing % TEAM;
}

// For workgroups of eight teams that cover 4x2 cells of a grid.
ivec2 team_cell() {
    return work_group().xy * ivec2(4, 2) + ivec2(team_index() % 4, team_index() / 4);
}

#if HAS_SUBGROUPS

vec4 team_sum(vec4 value) {
    for (int span = 1; span < TEAM; span *= 2)
        value += subgroupShuffleXor(value, uint(span * lane_spacing));
    return value;
}

vec2 team_sum(vec2 value) {
    for (int span = 1; span < TEAM; span *= 2)
        value += subgroupShuffleXor(value, uint(span * lane_spacing));
    return value;
}

// Whether to enter a block that only some teams need. The others must discard what they compute there.
bool any_team(bool needed) {
    return subgroupAny(needed);
}

#else

// Two halves used in turn save the barrier that would protect the previous sum's readers.
shared vec4 team_terms[2][gl_WorkGroupSize.x];
int team_half = 0;

// The sum over the `count` lanes, `step` apart, that include this one.
vec4 partial_sum(vec4 value, int count, int step) {
    team_half ^= 1;
    team_terms[team_half][gl_LocalInvocationIndex] = value;
    barrier();
    int first = int(gl_LocalInvocationIndex) & ~((count - 1) * step);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < count; ++i)
        sum += team_terms[team_half][first + i * step];
    return sum;
}

vec4 team_sum(vec4 value) {
#if TEAM <= 8
    return partial_sum(value, TEAM, lane_spacing);
#else
    return partial_sum(partial_sum(value, 4, lane_spacing), TEAM / 4, 4 * lane_spacing);
#endif
}

vec2 team_sum(vec2 value) {
    return team_sum(vec4(value, 0.0, 0.0)).xy;
}

bool any_team(bool needed) {
    return true;
}

#endif
#endif
