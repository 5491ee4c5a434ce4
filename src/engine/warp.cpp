// Warping a picture by a flow through the engine.
#include "measure/warp.hpp"
#include "engine/collection.hpp"

namespace parallax {
namespace engine {
namespace {

struct WarpLane : Lane {
    using Lane::Lane;
};

struct WarpTask {
    /// The alpha may be null.
    std::shared_ptr<Frame> picture, alpha, flow;
};

Job warp_picture(std::shared_ptr<WarpLane> lane, WarpTask task, Order<WarpResult>& order) {
    const Frame& picture = *task.picture;
    const auto warped =
        lane->texture(order.result.picture.channels == 1 ? GL_R32F : GL_RGBA32F, picture.size);
    gpu::Dispatcher gpu = lane->start_run();
    measure::warp(gpu, {picture.picture().input(), texture_of(task.alpha)}, texture_of(task.flow), warped);
    order.fill(gpu, order.result.picture, warped, imaging::nominal_range(picture.format));
    co_return;
}

} // namespace
} // namespace engine

WarpResult Engine::warp(const WarpPair& pair, const WarpOutputs& outputs) const {
    return std::move(warp_batch({&pair, 1}, outputs).front());
}

std::vector<WarpResult> Engine::warp_batch(std::span<const WarpPair> pairs,
                                           const WarpOutputs& outputs) const {
    using namespace engine;
    using imaging::Chroma;
    Core& core = *Core::of(*this);
    const auto lane = core.shared_lane<WarpLane>();
    return run_batch<WarpResult>(core, lane, pairs, [&](Submission& submission, const WarpPair& pair) {
        WarpTask task{.picture = submission.upload(pair.picture, Chroma::wanted),
                      .flow = submission.upload(pair.flow, Chroma::wanted)};
        if (const std::optional<FrameView> alpha = alpha_of(pair.picture))
            task.alpha = submission.upload(*alpha, Chroma::wanted);
        return submission.order<WarpResult>([&](Order<WarpResult>& order) {
            const Frame& picture = *task.picture;
            FramePair{task.picture, task.picture}.validate();
            if (task.flow->layout != PixelLayout::vectors)
                refuse("the flow must be vectors");
            if (task.flow->size != picture.size)
                refuse("the flow is ", task.flow->size, ", but the picture is ", picture.size);
            const imaging::Packing packing{imaging::channels_of(picture.layout), picture.format,
                                           outputs.planar, imaging::is_blue_first(picture.layout)};
            order.outlets = submission.outlets(picture.size,
                                               {{order.result.picture, "picture", true, packing, pair.into}});
            return warp_picture(lane, std::move(task), order);
        });
    });
}

} // namespace parallax
