// Decides from the windows' votes whether two frames have a cut between them. Each axis votes alone, so that
// the edges of black bars, which survive any cut, cannot decide the result.
layout(local_size_x = 32, local_size_y = 32) in;

// As cut_votes.comp writes them, one for each invocation.
uniform sampler2D votes;
// 1 for a cut, else 0.
layout(r32f) uniform writeonly image2D verdict;

const float least_found_share = 0.1;
const uint least_voters = 32u;

shared uint voters[2], found[2];

bool is_lost(int axis) {
    return voters[axis] >= least_voters && float(found[axis]) < least_found_share * float(voters[axis]);
}

void main() {
    if (gl_LocalInvocationIndex < 2u)
        voters[gl_LocalInvocationIndex] = found[gl_LocalInvocationIndex] = 0u;
    barrier();
    uvec4 vote = uvec4(texelFetch(votes, ivec2(gl_LocalInvocationID.xy), 0));
    for (int axis = 0; axis < 2; ++axis) {
        atomicAdd(voters[axis], vote[axis]);
        atomicAdd(found[axis], vote[2 + axis]);
    }
    barrier();
    if (gl_LocalInvocationIndex == 0u)
        imageStore(verdict, ivec2(0), vec4(is_lost(0) || is_lost(1)));
}
