// Reads rows.glsl's strips through shared memory, for workgroups that try every disparity: RUN_LANES
// invocations side by side have consecutive runs, and those above each other have consecutive strips.
layout(local_size_x = RUN_LANES, local_size_y = 128 / RUN_LANES) in;

const int left_span = strip * 128 / RUN_LANES;
const int reach = 4 * RUN_LANES - 1;
const int right_span = left_span + reach;

shared uvec4 shared_lefts[left_span];
// With a gap after every four, so that neighbouring invocations read different banks.
shared uvec4 shared_rights[right_span + right_span / 4];

int first_left, first_quad;

Feature read_left(int i) {
    return unpack_feature(shared_lefts[first_left + i]);
}

Feature read_right(int i) {
    return unpack_feature(shared_rights[5 * first_quad + i + i / 4]);
}

// `corner` is the first pixel of the workgroup's first strip.
void read_strips(ivec2 corner) {
    int right_corner = corner.x - minimum - int(gl_WorkGroupID.x) * 4 * RUN_LANES - reach;
    // Constant counts of rounds let all their reads be in flight together.
    for (int round = 0; round < (left_span + 127) / 128; ++round) {
        int i = min(128 * round + int(gl_LocalInvocationIndex), left_span - 1);
        shared_lefts[i] = fetch_feature(left_features, corner.x + i, corner.y);
    }
    for (int round = 0; round < (right_span + 127) / 128; ++round) {
        int i = min(128 * round + int(gl_LocalInvocationIndex), right_span - 1);
        shared_rights[i + (i >> 2)] = fetch_feature(right_features, right_corner + i, corner.y);
    }
    barrier();

    first_left = int(gl_LocalInvocationID.y) * strip;
    first_quad = first_left / 4 + RUN_LANES - 1 - int(gl_LocalInvocationID.x);
    for (int i = 0; i < strip; ++i)
        lefts[i] = read_left(i);
    for (int i = 0; i < right_strip; ++i)
        rights[i] = read_right(i);
    note_seen(right_corner + 4 * first_quad);
}
