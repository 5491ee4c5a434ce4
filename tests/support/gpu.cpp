#include "support/gpu.hpp"

#include "gpu/context.hpp"

#include <cstdlib>
#include <iostream>

namespace parallax::test {
namespace {

void GLAPIENTRY on_debug_message(GLenum, GLenum type, GLuint, GLenum, GLsizei, const GLchar* message,
                                 const void*) {
    if (type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR ||
        type == GL_DEBUG_TYPE_DEPRECATED_BEHAVIOR || type == GL_DEBUG_TYPE_PORTABILITY) {
        std::cerr << "OpenGL: " << message << '\n';
        std::abort();
    }
}

Device strict_device(const DeviceOptions& options) {
    Device result(options);
    gpu::Context::of(result)->poison_scratch = true;
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(on_debug_message, nullptr);
    // A shader that fails to compile throws, with a better message.
    glDebugMessageControl(GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_FALSE);
    return result;
}

} // namespace

// These are never destroyed: at exit, the driver may be gone before them.
HeadlessContext& context() {
    static auto* const shared = new HeadlessContext;
    shared->make_current();
    return *shared;
}

Device& device(Path path) {
    context();
    static auto* const fastest = new Device(strict_device({}));
    static auto* const core = new Device(strict_device({.core_only = true}));
    return path == Path::core ? *core : *fastest;
}

std::vector<Path> distinct_paths() {
    const gl::Capabilities& offered = gpu::Context::of(device())->capabilities;
    if (offered.subgroup_size > 0 || offered.packed_halves)
        return {Path::fastest, Path::core};
    return {Path::fastest};
}

} // namespace parallax::test
