// Lets a kernel be written once, for one item, and built by nvcc for the GPU or by a C++ compiler for the
// CPU.
#pragma once

#include <math.h>

#ifdef __CUDACC__
#include <cuda_bf16.h>

#define PORTABLE __device__

/// The type in which convolutions run.
using Sample = __nv_bfloat16;

template <class Work>
__global__ void run_items(int count, Work work) {
    const int item = blockIdx.x * blockDim.x + threadIdx.x;
    if (item < count)
        work(item);
}

template <class Work>
void for_each_item(int count, void* stream, Work work) {
    run_items<<<(count + 127) / 128, 128, 0, static_cast<cudaStream_t>(stream)>>>(count, work);
}
#else
#define PORTABLE

using Sample = float;

template <class Work>
void for_each_item(int count, void*, Work work) {
    for (int item = 0; item < count; ++item)
        work(item);
}
#endif

struct Vec2 {
    float x, y;
};

struct alignas(16) Vec4 {
    float x, y, z, w;
};

PORTABLE inline Vec2 operator+(Vec2 a, Vec2 b) {
    return {a.x + b.x, a.y + b.y};
}

PORTABLE inline Vec2 operator-(Vec2 a, Vec2 b) {
    return {a.x - b.x, a.y - b.y};
}

PORTABLE inline Vec2 operator*(Vec2 a, Vec2 b) {
    return {a.x * b.x, a.y * b.y};
}

PORTABLE inline Vec2 operator*(float s, Vec2 a) {
    return {s * a.x, s * a.y};
}

PORTABLE inline Vec2 absolute(Vec2 a) {
    return {fabsf(a.x), fabsf(a.y)};
}

PORTABLE inline Vec4 operator+(Vec4 a, Vec4 b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

PORTABLE inline Vec4 operator*(float s, Vec4 a) {
    return {s * a.x, s * a.y, s * a.z, s * a.w};
}

PORTABLE inline void unpack(Vec4 a, float* values) {
    values[0] = a.x;
    values[1] = a.y;
    values[2] = a.z;
    values[3] = a.w;
}

PORTABLE inline Vec4 pack(const float* values) {
    return {values[0], values[1], values[2], values[3]};
}

PORTABLE inline float dot(Vec2 a, Vec2 b) {
    return a.x * b.x + a.y * b.y;
}

PORTABLE inline float dot(Vec4 a, Vec4 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

PORTABLE inline float length(Vec2 a) {
    return sqrtf(dot(a, a));
}

PORTABLE inline float clamp(float value, float low, float high) {
    return fminf(fmaxf(value, low), high);
}

/// Safe when other items add to the same target.
PORTABLE inline void accumulate(float& target, float value) {
#ifdef __CUDACC__
    atomicAdd(&target, value);
#else
    target += value;
#endif
}

PORTABLE inline void accumulate(Vec4& target, Vec4 value) {
#if __CUDA_ARCH__ >= 900
    atomicAdd(reinterpret_cast<float4*>(&target), {value.x, value.y, value.z, value.w});
#else
    accumulate(target.x, value.x);
    accumulate(target.y, value.y);
    accumulate(target.z, value.z);
    accumulate(target.w, value.w);
#endif
}
