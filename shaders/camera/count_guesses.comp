// A workgroup counts one row's known depths, and the guesses among them.
layout(local_size_x = 128) in;

uniform sampler2D depth, confidence;
uniform int width;
uniform float measured_confidence;
layout(std430) writeonly buffer Counts { vec2 counts[]; };

shared uint known, guessed;

void main() {
    int lane = int(gl_LocalInvocationIndex), row = int(gl_WorkGroupID.x);
    if (lane == 0)
        known = guessed = 0u;
    barrier();
    uvec2 own = uvec2(0u);
    for (int x = lane; x < width; x += int(gl_WorkGroupSize.x)) {
        bool doubtful = texelFetch(confidence, ivec2(x, row), 0).r < measured_confidence;
        own += uint(is_finite(texelFetch(depth, ivec2(x, row), 0).r)) * uvec2(1u, doubtful);
    }
    atomicAdd(known, own.x);
    atomicAdd(guessed, own.y);
    barrier();
    if (lane == 0)
        counts[row] = vec2(known, guessed);
}
