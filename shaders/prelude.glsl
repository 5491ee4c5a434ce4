// Comes before every shader, after the version and the defines. HAS_SUBGROUPS means subgroups of 32.
#if HAS_SUBGROUPS
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#endif
#if HAS_PACKED_HALVES
#extension GL_NV_gpu_shader5 : require
#endif

bool inside(ivec2 position, ivec2 size) {
    return all(lessThan(uvec2(position), uvec2(size)));
}

// By its bits, because isnan and isinf are optional.
bool is_finite(float value) {
    return (floatBitsToUint(value) & 0x7f800000u) != 0x7f800000u;
}

float infinity() {
    return uintBitsToFloat(0x7f800000u);
}
