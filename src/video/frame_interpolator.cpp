#include <parallax/video.hpp>

#include "core/samples.hpp"
#include "imaging/picture_target.hpp"
#include "video/cuts.hpp"
#include "video/interpolator.hpp"

namespace parallax {

struct FrameInterpolator::State {
    State(Device& gpu, const FlowOptions& options) : device(gpu), frames(gpu, options) {}

    Device device;
    video::Interpolator frames;
    std::size_t pushed = 0;

    double oldest() const { return static_cast<double>(pushed - frames.count()); }

    /// Among the frames held, the earlier of the two around `time`.
    std::size_t interval_at(double time) const {
        if (frames.count() < 2)
            refuse("the interpolator needs two frames; push them first");
        require_range("the time", time, oldest(), static_cast<double>(pushed - 1));
        return std::min(static_cast<std::size_t>(time - oldest()), frames.count() - 2);
    }
};

FrameInterpolator::FrameInterpolator(Device& device, const FlowOptions& options)
    : state_(std::make_unique<State>(device, options)) {}

FrameInterpolator::FrameInterpolator(FrameInterpolator&&) noexcept = default;
FrameInterpolator& FrameInterpolator::operator=(FrameInterpolator&&) noexcept = default;
FrameInterpolator::~FrameInterpolator() = default;

FrameInterpolator::State& FrameInterpolator::state() const {
    if (!state_)
        refuse("this FrameInterpolator has been moved from");
    return *state_;
}

void FrameInterpolator::push(TextureView frame, float white) {
    gpu::require_current(state().device);
    const imaging::Input input = imaging::inspect_input(frame, "the frame");
    require_range("white", white, 1e-6F, 1e6F);
    state().frames.push(input, white);
    ++state().pushed;
}

void FrameInterpolator::restart() {
    state().frames.restart();
    state().pushed = 0;
}

void FrameInterpolator::render(double time, TextureView target) {
    State& self = state();
    gpu::require_current(self.device);
    const std::size_t at = self.interval_at(time);
    self.frames.render(at, static_cast<float>(time - (self.oldest() + static_cast<double>(at))),
                       {.before = at > 0, .after = at + 2 < self.frames.count()},
                       imaging::inspect_picture_target(target, self.frames.size()));
}

bool FrameInterpolator::is_cut_after(std::size_t frame) {
    const std::size_t at = state().interval_at(static_cast<double>(frame) + 0.5);
    return video::read_verdict(state().device, state().frames.verdict_after(at));
}

Image FrameInterpolator::run(const Image& first, const Image& second, double time) try {
    Device& device = state().device;
    restart();
    push(device.upload(first));
    push(device.upload(second));
    const bool grey = first.channels() == 1 && second.channels() == 1;
    const Texture target =
        device.create_texture(first.size(), grey ? 1 : 4, std::max(first.type(), second.type()));
    render(time, target);
    return without_alpha(device.download(target));
} catch (const gl::OutOfMemory& error) {
    restart();
    state().frames.give_up(error);
}

} // namespace parallax
