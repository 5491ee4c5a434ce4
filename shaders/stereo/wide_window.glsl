// A window that slides along one axis of a volume, in constant time a step. The includer defines ELEMENT, the
// cells that one invocation works on, and these. Its sums are integers, so they never drift.
//     void enter(ivec2 position, int element, int sign)    adds to the sums, or takes from them
//     void emit(ivec2 position, int element)               writes the window's result
layout(local_size_x = 256) in;

// The length of line that one invocation covers.
uniform int segment;

void main() {
    int elements = depth / ELEMENT;
    int element = int(gl_GlobalInvocationID.x) % elements;
    // Its line and its segment, in the volume's order, so that what runs together lies together in memory.
    ivec2 place = ivec2(int(gl_GlobalInvocationID.x) / elements, gl_GlobalInvocationID.y);
    int line = place[1 - AXIS];
    int first = place[AXIS] * segment;
    if (line >= size[1 - AXIS] || first >= size[AXIS])
        return;
    const ivec2 along = ivec2(1 - AXIS, AXIS);
    ivec2 start = line * along.yx;
    int last = size[AXIS] - 1;

    for (int i = first - radius - 1; i < first + radius; ++i)
        enter(start + clamp(i, 0, last) * along, element, 1);
    for (int i = first; i < min(first + segment, last + 1); ++i) {
        enter(start + min(i + radius, last) * along, element, 1);
        enter(start + max(i - radius - 1, 0) * along, element, -1);
        emit(start + i * along, element);
    }
}
