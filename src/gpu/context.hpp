// What a Device shares with the pipelines made from it.
#pragma once

#include "gl/capabilities.hpp"
#include "gl/context_id.hpp"
#include "gl/texture.hpp"
#include "gl/workarounds.hpp"
#include "gpu/shader_library.hpp"
#include "gpu/staging.hpp"
#include "gpu/timer.hpp"
#include "os/copy_threads.hpp"

#include <parallax/device.hpp>

namespace parallax::gpu {

class Context {
public:
    explicit Context(const DeviceOptions& options, std::span<const ShaderFile> files = embedded_shaders())
        : capabilities(gl::query_capabilities(options)), shaders(capabilities, files),
          timer(gl::workaround::needs_flush_after_timestamp(capabilities.renderer)) {}
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

    static const std::shared_ptr<Context>& of(const Device& device) { return device.context_; }

    /// Tests lower these to reach the paths that only large inputs would.
    gl::Capabilities capabilities;
    gl::ContextId id = gl::ContextId::current();
    ShaderLibrary shaders;
    Timer timer;
    Staging staging;
    CopyThreads copy_threads;
    gl::Sampler nearest{GL_NEAREST};
    gl::Sampler bilinear{GL_LINEAR};
    /// A longer pass is cut into slices. This is under 10 ms of an H100, so that a GPU fifty times slower
    /// stays well inside the two seconds after which a desktop resets it.
    double operations_per_dispatch = 1e11;
    /// For tests: see Pool::set_poisoning.
    bool poison_scratch = false;
};

/// The first step of each public call that uses OpenGL, before any name is looked up.
inline void require_current(const Device& device) {
    Context::of(device)->id.require_current();
}

} // namespace parallax::gpu
