// The little of CUDA's driver API that sharing buffers needs. It is loaded at run time, so that building
// needs no toolkit.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace parallax::cuda {

using Address = std::uint64_t;
/// Of a context, stream, event or registered buffer.
using Handle = void*;
using Uuid = std::array<unsigned char, 16>;

/// CUDA_MEMCPY2D.
struct RowCopy {
    struct Side {
        static constexpr int device_memory = 2;

        std::size_t x = 0;
        std::size_t y = 0;
        int memory = device_memory;
        void* host = nullptr;
        Address device = 0;
        Handle array = nullptr;
        std::size_t row_stride = 0;
    };

    Side source, target;
    std::size_t row_bytes = 0;
    std::size_t rows = 0;
};

void* find_function(const char* name);
/// Throws unless the status is CUDA_SUCCESS.
void check(int status, const char* function);

template <class... Parameters>
class Function {
public:
    explicit Function(const char* name)
        : name_(name), function_(reinterpret_cast<int (*)(Parameters...)>(find_function(name))) {}

    void operator()(Parameters... arguments) const { check(unchecked(arguments...), name_); }
    /// For destructors.
    int unchecked(Parameters... arguments) const { return function_(arguments...); }

private:
    const char* name_;
    int (*function_)(Parameters...);
};

struct Driver {
    Driver() { initialise(0); }

    /// CUDA's number for the GPU of the current OpenGL context, if it has one.
    std::optional<int> device_of_context() const;

    Function<unsigned> initialise{"cuInit"};
    Function<int*> count_devices{"cuDeviceGetCount"};
    Function<Uuid*, int> get_uuid{"cuDeviceGetUuid"};
    Function<Handle*, int> retain_context{"cuDevicePrimaryCtxRetain"};
    Function<int> release_context{"cuDevicePrimaryCtxRelease_v2"};
    Function<Handle> set_context{"cuCtxSetCurrent"};

    Function<Handle*, unsigned, unsigned> register_buffer{"cuGraphicsGLRegisterBuffer"};
    Function<Handle> unregister{"cuGraphicsUnregisterResource"};
    Function<unsigned, Handle*, Handle> map{"cuGraphicsMapResources"};
    Function<unsigned, Handle*, Handle> unmap{"cuGraphicsUnmapResources"};
    Function<Address*, std::size_t*, Handle> get_address{"cuGraphicsResourceGetMappedPointer_v2"};

    Function<Address, Address, std::size_t, Handle> copy{"cuMemcpyDtoDAsync_v2"};
    Function<const RowCopy*, Handle> copy_rows{"cuMemcpy2DAsync_v2"};

    Function<Handle*, unsigned> create_event{"cuEventCreate"};
    Function<Handle> destroy_event{"cuEventDestroy_v2"};
    Function<Handle, Handle> record_event{"cuEventRecord"};
    Function<Handle> finish_event{"cuEventSynchronize"};
    Function<Handle, Handle, unsigned> wait_for_event{"cuStreamWaitEvent"};
};

/// Throws if there is none.
const Driver& driver();

} // namespace parallax::cuda
