// Has NVIDIA's compiler unroll every loop of constant length, so that arrays stay in registers.
#ifndef GPU_UNROLL_GLSL
#define GPU_UNROLL_GLSL
#pragma optionNV(unroll all)

// 1, though no compiler can tell. A long loop steps by it, or that compiler would make three copies of its
// body, which overflow the registers and the instruction cache.
int rolled_step() {
    return int(min(gl_NumWorkGroups.x, 1u));
}

#endif
