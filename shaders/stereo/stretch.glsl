// A path's steps wait for each other, so a narrowed search cuts long lines into stretches that run side by
// side. Each starts `run_up` points early, and discards those. The z of a workgroup is its stretch.

// Across and down, in points. These and `run_up` are whole batches.
uniform ivec2 stretch_lengths;
uniform int run_up;

// In batches. It is empty if the line has fewer stretches.
struct Stretch {
    int begin, first_kept, end;
};

// They are counted from the line's end, since that is where every size of batch has a boundary.
Stretch own_stretch(int path, int batches, int batch) {
    int length = (path < 2 ? stretch_lengths.x : stretch_lengths.y) / batch;
    int end = batches - int(gl_WorkGroupID.z) * length;
    return Stretch(max(end - length - run_up / batch, 0), end - length, end);
}
