// What the current context can do.
#pragma once

#include <parallax/device.hpp>

#include <epoxy/gl.h>

#include <optional>
#include <string_view>

namespace parallax::gl {

struct Capabilities : DeviceInfo {
    /// GL_NV_gpu_shader5: arithmetic on pairs of halves.
    bool packed_halves = false;
    /// GL_NVX_gpu_memory_info, of a real GPU.
    bool tells_free_memory = false;
    /// An invocation has at most 128, as on Intel's GPUs, where NVIDIA's and AMD's give it twice as many.
    bool few_registers = false;
};

/// What a driver says of the subgroups of its compute shaders; 0 where it lacks the extension.
struct SubgroupReport {
    static constexpr GLint basic_vote_arithmetic_ballot_and_shuffles = 0x3f;

    std::string_view vendor;
    /// Of GL_KHR_shader_subgroup.
    int size = 0;
    GLint features = 0;
    /// Of GL_NV_shader_thread_group.
    int warp_size = 0;
};

/// The width for the fast paths, or 0 unless every shader is sure to run that wide.
int usable_subgroup_size(const SubgroupReport& report);

/// Throws unless a desktop OpenGL 4.5 context is current.
Capabilities query_capabilities(const DeviceOptions& options);

/// Nothing if the driver does not tell.
std::optional<std::size_t> free_memory_bytes(const Capabilities& capabilities);

/// Throws if no context is current.
void require_context();

/// Also throws if its state forbids a change of program.
void require_usable_context();

inline bool is_software_renderer(std::string_view renderer) {
    return renderer.starts_with("llvmpipe") || renderer.starts_with("softpipe") ||
           renderer.find("(llvmpipe") != std::string_view::npos;
}

inline GLint get_integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

inline GLint get_integer(GLenum name, GLuint index) {
    GLint value = 0;
    glGetIntegeri_v(name, index, &value);
    return value;
}

inline std::string_view get_string(GLenum name) {
    const GLubyte* text = glGetString(name);
    return text ? reinterpret_cast<const char*>(text) : "";
}

inline bool is_compatibility_profile() {
    return (get_integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT) != 0;
}

} // namespace parallax::gl
