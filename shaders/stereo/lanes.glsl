// LANES consecutive invocations share out one pixel's disparities, and exchange values of type LANE_VALUE: by
// shuffles where they lie within one subgroup, else through shared memory. Call these in uniform control
// flow.
const int group_size = LANES > 64 ? LANES : 64;
layout(local_size_x = group_size) in;

int lane_index() {
    return int(gl_LocalInvocationIndex % LANES);
}

// Which of the dispatch's teams of lanes this is, along x.
int team_index() {
    return int(gl_GlobalInvocationID.x / LANES);
}

#if HAS_SUBGROUPS && LANES <= 32

LANE_VALUE own_first, own_last;

// Offers the values at the ends of this lane's cells, and returns the least that any lane has.
LANE_VALUE exchange(LANE_VALUE first, LANE_VALUE last, LANE_VALUE least) {
    own_first = first;
    own_last = last;
    // subgroupMin would take three times as many shuffles on NVIDIA's driver.
    for (int bit = 0; bit < findMSB(LANES); ++bit)
        least = min(least, subgroupShuffleXor(least, 1u << bit));
    return least;
}

// These return anything if the team has no such lane.
LANE_VALUE last_of_lane_below(int distance) {
    return subgroupShuffleUp(own_last, uint(distance));
}

LANE_VALUE first_of_lane_above(int distance) {
    return subgroupShuffleDown(own_first, uint(distance));
}

LANE_VALUE first_of_lane(int lane) {
    return subgroupShuffleXor(own_first, uint(lane ^ lane_index()));
}

LANE_VALUE last_of_lane(int lane) {
    return subgroupShuffleXor(own_last, uint(lane ^ lane_index()));
}

#else

// Exchanges alternate between two halves, so that one barrier each is enough.
shared LANE_VALUE firsts[2 * group_size], lasts[2 * group_size], leasts[2 * group_size];
int exchange_half = 0;

LANE_VALUE exchange(LANE_VALUE first, LANE_VALUE last, LANE_VALUE least) {
    exchange_half ^= group_size;
    int slot = exchange_half + int(gl_LocalInvocationIndex);
    firsts[slot] = first;
    lasts[slot] = last;
    leasts[slot] = least;
    barrier();
    for (int other = 1; other < LANES; ++other)
        least = min(least, leasts[slot ^ other]);
    return least;
}

LANE_VALUE last_of_lane_below(int distance) {
    return lasts[exchange_half + max(int(gl_LocalInvocationIndex) - distance, 0)];
}

LANE_VALUE first_of_lane_above(int distance) {
    return firsts[exchange_half + min(int(gl_LocalInvocationIndex) + distance, group_size - 1)];
}

LANE_VALUE first_of_lane(int lane) {
    return firsts[exchange_half + int(gl_LocalInvocationIndex) - lane_index() + lane];
}

LANE_VALUE last_of_lane(int lane) {
    return lasts[exchange_half + int(gl_LocalInvocationIndex) - lane_index() + lane];
}

#endif
