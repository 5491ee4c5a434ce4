#include "engine/cuda_driver.hpp"

#include "core/fail.hpp"
#include "os/library.hpp"
#include "os/platform.hpp"

#include <epoxy/gl.h>

namespace parallax::cuda {

void* find_function(const char* name) {
    static const os::Library library(os::cuda_library);
    if (!library)
        refuse("CUDA memory needs NVIDIA's driver, and ", os::cuda_library, " is not installed");
    void* const function = library.find(name);
    if (!function)
        refuse("NVIDIA's driver is too old to share CUDA memory: it lacks ", name);
    return function;
}

void check(int status, const char* function) {
    constexpr int invalid_value = 1;
    constexpr int out_of_memory = 2;
    if (status == 0)
        return;
    const char* cause = "unknown error";
    Function<int, const char**>("cuGetErrorString").unchecked(status, &cause);
    fail(status == invalid_value   ? Error::Kind::invalid_argument
         : status == out_of_memory ? Error::Kind::out_of_memory
                                   : Error::Kind::internal,
         "CUDA's ", function, " failed: ", cause ? cause : "unknown error");
}

// By UUID, since CUDA_VISIBLE_DEVICES renumbers the GPUs for CUDA alone.
std::optional<int> Driver::device_of_context() const {
    if (!epoxy_has_gl_extension("GL_EXT_memory_object"))
        return std::nullopt;
    Uuid wanted{};
    glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, wanted.data());
    int count = 0;
    count_devices(&count);
    for (int device = 0; device < count; ++device) {
        Uuid uuid{};
        get_uuid(&uuid, device);
        if (uuid == wanted)
            return device;
    }
    return std::nullopt;
}

const Driver& driver() {
    static const Driver loaded;
    return loaded;
}

} // namespace parallax::cuda
