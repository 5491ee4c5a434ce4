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
    return partial_sum(value, TEAM, 1);
#else
    return partial_sum(partial_sum(value, 4, 1), TEAM / 4, 4);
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
