// Teams of TEAM neighbouring invocations (a power of two, at most 32) that work on one item together.
// Include it after the workgroup's layout. Every invocation of the workgroup must reach every call.
#ifndef GPU_TEAM_GLSL
#define GPU_TEAM_GLSL

int team_index() {
    return int(gl_LocalInvocationIndex) / TEAM;
}

int team_lane() {
    return int(gl_LocalInvocationIndex) % TEAM;
}

// For workgroups of eight teams that cover 4x2 cells of a grid.
ivec2 team_cell() {
    return ivec2(gl_WorkGroupID.xy) * ivec2(4, 2) + ivec2(team_index() % 4, team_index() / 4);
}

#if HAS_SUBGROUPS

vec4 team_sum(vec4 value) {
    for (int span = 1; span < TEAM; span *= 2)
        value += subgroupShuffleXor(value, uint(span));
    return value;
}

vec2 team_sum(vec2 value) {
    for (int span = 1; span < TEAM; span *= 2)
        value += subgroupShuffleXor(value, uint(span));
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

vec4 team_sum(vec4 value) {
    team_half ^= 1;
    team_terms[team_half][gl_LocalInvocationIndex] = value;
    barrier();
    vec4 sum = vec4(0.0);
    for (int lane = 0; lane < TEAM; ++lane)
        sum += team_terms[team_half][TEAM * team_index() + lane];
    return sum;
}

vec2 team_sum(vec2 value) {
    return team_sum(vec4(value, 0.0, 0.0)).xy;
}

bool any_team(bool needed) {
    return true;
}

#endif
#endif
