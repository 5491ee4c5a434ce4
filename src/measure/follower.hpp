// The flow from one reference to each frame of a clip, however far the motion adds up.
//
// The last result and the flow from the last frame give a guess. The frame is pulled back along that, so that
// it lies on the reference, unturned and unstretched, and what motion remains is measured against the
// reference itself. So errors do not add up.
#pragma once

#include "measure/warp.hpp"

#include <parallax/flow.hpp>

namespace parallax::measure {

class Follower {
public:
    Follower(Device& device, const FlowOptions& options);

    /// All have one size. The layers' alpha is a
    /// mask.
    void push(const Layer& reference, const Layer& frame);

    /// GL_RG32F and GL_R32F, of the frame last pushed.
    const gl::TextureRef& flow() const { return flow_; }
    const gl::TextureRef& confidence() const { return confidence_; }

private:
    gpu::Dispatcher start_run();
    gpu::TextureLease guess(const imaging::Input& reference, const imaging::Input& frame);
    void match(const Layer& reference, const Layer& frame, const gl::TextureRef& guess);
    void finish(const Layer& reference, const Layer& frame);

    Device device_;
    bool precise_;
    FlowPipeline pipeline_;
    gpu::Pool pool_;
    gpu::TextureLease flow_, confidence_, last_frame_;
};

} // namespace parallax::measure
