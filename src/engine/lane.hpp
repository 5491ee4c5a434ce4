// What the jobs of one stream, or of one kind of single call, keep on the engine's thread.
#pragma once

#include "engine/gl_thread.hpp"
#include "gpu/dispatcher.hpp"

namespace parallax::engine {

/// Floats in mapped memory that the GPU is to write. They are there once a later fence has passed.
struct Readback {
    gl::BufferRef buffer;
    std::span<const float> values;
    gpu::Staging::Lease block;
};

/// Each kind of work adds its pipelines.
class Lane {
public:
    Lane(Gpu& owner, bool streams) : gpu(owner), is_stream(streams) {}

    gpu::Context& context() const { return *gpu::Context::of(gpu.device); }
    gpu::Dispatcher start_run() { return {context(), pool_, {"engine"}}; }
    gpu::TextureLease texture(GLenum format, Size size) { return pool_.texture({format, size}); }
    /// Frees the scratch that served frames of another size.
    void expect(Size size);

    Readback make_readback(Ticket& ticket, std::size_t floats) const;
    /// Of a GL_R32F texture.
    Readback read_back(gpu::Dispatcher& run, Ticket& ticket, const gl::TextureRef& texture) const;

    /// Calls `work`, and returns the time of its runs if that is wanted. Timing waits for the GPU.
    std::optional<Timing> time(TimingDetail detail, const std::function<void()>& work) const;

    Gpu& gpu;
    const bool is_stream;
    /// A stream tells of its value range only when that changes.
    std::optional<std::pair<ValueRange, ValueRange>> reported_ranges;

private:
    gpu::Pool pool_;
    Size size_;
};

} // namespace parallax::engine
