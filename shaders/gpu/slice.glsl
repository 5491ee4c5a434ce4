// For a pass that states its `operations`, which the dispatcher may issue in several slices of rows.
#ifndef GPU_SLICE_GLSL
#define GPU_SLICE_GLSL

uniform int first_group_row;

// In place of gl_WorkGroupID, which starts again in each slice.
ivec3 work_group() {
    return ivec3(gl_WorkGroupID) + ivec3(0, first_group_row, 0);
}

#endif
