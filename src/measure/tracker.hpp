// Points that follow a clip, and stay on the GPU from frame to frame.
#pragma once

#include "gpu/dispatcher.hpp"
#include "imaging/input.hpp"

#include <parallax/flow.hpp>

namespace parallax::measure {

class Tracker {
public:
    /// What `start` and `advance` write for each point: x, y, 1 if it is visible, and padding.
    static constexpr std::size_t floats_per_result = 4;

    Tracker(Device& device, const FlowOptions& options, int count);

    /// `starts` is GL_RG32F, and holds the points row by row.
    void start(const imaging::Input& frame, const gl::TextureRef& starts, const gl::BufferRef& results);
    void advance(const imaging::Input& last_frame, const imaging::Input& frame, const gl::BufferRef& results);

private:
    gpu::Dispatcher start_run();

    Device device_;
    FlowPipeline pipeline_;
    int count_;
    gpu::Pool pool_;
    gpu::BufferLease points_, patches_;
};

} // namespace parallax::measure
