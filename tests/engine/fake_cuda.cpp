#include "engine/fake_cuda.hpp"

#include "engine/cuda_driver.hpp"

#include <epoxy/gl.h>

#include <atomic>
#include <cstring>

using namespace parallax::cuda;

namespace {

constexpr int invalid_value = 1;
constexpr int wrong_owner = 208;

std::atomic<int> handovers = 0;

/// While CUDA has the buffer, its contents are in `memory` alone.
struct Resource {
    GLuint buffer = 0;
    GLint64 bytes = 0;
    GLuint staging = 0;
    void* memory = nullptr;
};

void* at(Address address) {
    return reinterpret_cast<void*>(address); // NOLINT(performance-no-int-to-ptr)
}

} // namespace

namespace parallax::test {

int fake_cuda_handovers() {
    return handovers;
}

} // namespace parallax::test

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int cuInit(unsigned) {
    return 0;
}
int cuGetErrorString(int, const char** text) {
    *text = "a made-up failure";
    return 0;
}
int cuDeviceGetCount(int* count) {
    *count = 1;
    return 0;
}
int cuDeviceGetUuid(Uuid* uuid, int) {
    glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, uuid->data());
    return 0;
}
int cuDevicePrimaryCtxRetain(Handle*, int) {
    return 0;
}
int cuDevicePrimaryCtxRelease_v2(int) {
    return 0;
}
int cuCtxSetCurrent(Handle) {
    return 0;
}
int cuEventCreate(Handle*, unsigned) {
    return 0;
}
int cuEventDestroy_v2(Handle) {
    return 0;
}
int cuEventRecord(Handle, Handle) {
    return 0;
}
int cuEventSynchronize(Handle) {
    return 0;
}
int cuStreamWaitEvent(Handle, Handle, unsigned) {
    return 0;
}

int cuGraphicsGLRegisterBuffer(Resource** made, unsigned buffer, unsigned) {
    Resource& resource = *(*made = new Resource{buffer});
    glGetNamedBufferParameteri64v(buffer, GL_BUFFER_SIZE, &resource.bytes);
    glCreateBuffers(1, &resource.staging);
    glNamedBufferStorage(resource.staging, resource.bytes, nullptr, GL_MAP_READ_BIT | GL_MAP_WRITE_BIT);
    return 0;
}

int cuGraphicsUnregisterResource(Resource* resource) {
    glDeleteBuffers(1, &resource->staging);
    delete resource;
    return 0;
}

int cuGraphicsMapResources(unsigned, Resource** resources, Handle) {
    Resource& resource = **resources;
    if (resource.memory)
        return wrong_owner;
    glCopyNamedBufferSubData(resource.buffer, resource.staging, 0, 0, resource.bytes);
    glClearNamedBufferData(resource.buffer, GL_R8, GL_RED, GL_UNSIGNED_BYTE, nullptr);
    resource.memory = glMapNamedBuffer(resource.staging, GL_READ_WRITE);
    return 0;
}

int cuGraphicsUnmapResources(unsigned, Resource** resources, Handle) {
    Resource& resource = **resources;
    if (!resource.memory)
        return wrong_owner;
    resource.memory = nullptr;
    glUnmapNamedBuffer(resource.staging);
    glCopyNamedBufferSubData(resource.staging, resource.buffer, 0, 0, resource.bytes);
    ++handovers;
    return 0;
}

int cuGraphicsResourceGetMappedPointer_v2(void** address, std::size_t*, Resource* resource) {
    *address = resource->memory;
    return resource->memory ? 0 : wrong_owner;
}

int cuMemcpyDtoDAsync_v2(Address target, Address source, std::size_t bytes, Handle) {
    constexpr Address first_page = 4096;
    if (source < first_page)
        return invalid_value;
    std::memcpy(at(target), at(source), bytes);
    return 0;
}

int cuMemcpy2DAsync_v2(const RowCopy* copy, Handle) {
    for (std::size_t row = 0; row < copy->rows; ++row)
        std::memcpy(at(copy->target.device + row * copy->target.row_stride),
                    at(copy->source.device + row * copy->source.row_stride), copy->row_bytes);
    return 0;
}
}
// NOLINTEND(readability-identifier-naming)
