#include <parallax/video.hpp>

#include "core/samples.hpp"
#include "gl/memory_watch.hpp"
#include "imaging/picture_target.hpp"
#include "video/cuts.hpp"
#include "video/synthesis.hpp"

#include <deque>
#include <optional>

namespace parallax {
namespace {

constexpr std::size_t frames_held = 4;

struct HeldFrame {
    gpu::TextureLease picture;
    float white = 1;
    /// From the frame before; empty for the oldest one held.
    video::Step arrival;

    imaging::Input input() const { return {picture, imaging::Input::colour}; }
};

gpu::TextureLease keep_frame(gpu::Dispatcher& gpu, const imaging::Input& frame, float white) {
    const bool may_pass_white =
        white != 1 || gl::level_parameter(frame.id, frame.level, GL_TEXTURE_RED_TYPE) == GL_FLOAT;
    gpu::TextureLease kept = gpu.texture(may_pass_white ? GL_RGBA32F : GL_RGBA16, frame.size);
    gpu.dispatch({.label = "keep frame",
                  .shader = "video/keep_frame.comp",
                  .resources = {gpu::reads("frame", frame), gpu::writes("kept", kept)},
                  .uniforms = {{"encoding", frame.encoding}, {"white", white}, {"size", frame.size}},
                  .extent = frame.size});
    return kept;
}

} // namespace

struct FrameInterpolator::State {
    Device device;
    FlowOptions options;
    /// Dropped to free its scratch.
    std::optional<FlowPipeline> flow;
    gpu::Pool pool;
    /// What the pool was filled for.
    Size size;
    std::deque<HeldFrame> frames;
    /// The number of the first of them.
    std::size_t oldest = 0;

    gpu::Dispatcher start_run(const char* name) { return {*gpu::Context::of(device), pool, {name}}; }

    [[noreturn]] void give_up(const gl::OutOfMemory& error) {
        flow.reset();
        pool.release();
        throw error.advising("use smaller images or a faster preset");
    }

    /// The place in `frames` of the earlier of the two around `time`.
    std::size_t interval_at(double time) const {
        if (frames.size() < 2)
            refuse("the interpolator needs two frames; push them first");
        const auto start = static_cast<double>(oldest);
        require_range("the time", time, start, start + static_cast<double>(frames.size() - 1));
        return std::min(static_cast<std::size_t>(time - start), frames.size() - 2);
    }
};

FrameInterpolator::FrameInterpolator(Device& device, const FlowOptions& options)
    : state_(std::make_unique<State>(State{device, options, FlowPipeline(device, options)})) {}

FrameInterpolator::FrameInterpolator(FrameInterpolator&&) noexcept = default;
FrameInterpolator& FrameInterpolator::operator=(FrameInterpolator&&) noexcept = default;
FrameInterpolator::~FrameInterpolator() = default;

FrameInterpolator::State& FrameInterpolator::state() const {
    if (!state_)
        refuse("this FrameInterpolator has been moved from");
    return *state_;
}

void FrameInterpolator::push(TextureView frame, float white) try {
    State& self = state();
    gpu::require_current(self.device);
    const imaging::Input input = imaging::inspect_input(frame, "the frame");
    require_range("white", white, 1e-6F, 1e6F);
    if (!self.frames.empty())
        imaging::require_same_size(self.frames.back().input(), input);
    if (std::exchange(self.size, input.size) != input.size)
        self.pool.release();

    HeldFrame held{.white = white};
    {
        gpu::Dispatcher gpu = self.start_run("frame total");
        held.picture = keep_frame(gpu, input, white);
    }
    if (!self.frames.empty()) {
        const HeldFrame& previous = self.frames.back();
        video::Step& step = held.arrival;
        step.forward = self.pool.texture({GL_RG32F, input.size});
        step.backward = self.pool.texture({GL_RG32F, input.size});
        if (!self.flow)
            self.flow.emplace(self.device, self.options);
        self.flow->run({previous.picture.id}, {held.picture.id}, {{step.forward.id}, {step.backward.id}});
        gpu::Dispatcher gpu = self.start_run("cut detection total");
        step.verdict = video::detect_cut(gpu, previous.input(), held.input(), step.forward);
    }
    self.frames.push_back(std::move(held));
    if (self.frames.size() > frames_held) {
        self.frames.pop_front();
        self.frames.front().arrival = {};
        ++self.oldest;
    }
} catch (const gl::OutOfMemory& error) {
    state().give_up(error);
}

void FrameInterpolator::restart() {
    state().frames.clear();
    state().oldest = 0;
}

void FrameInterpolator::render(double time, TextureView target) try {
    State& self = state();
    gpu::require_current(self.device);
    const std::size_t at = self.interval_at(time);
    const gl::TextureRef checked = imaging::inspect_picture_target(target, self.size);
    const HeldFrame& first = self.frames[at];
    const HeldFrame& second = self.frames[at + 1];
    const video::Interval interval{first.picture, second.picture, second.arrival,
                                   at > 0 ? &first.arrival : nullptr,
                                   at + 2 < self.frames.size() ? &self.frames[at + 2].arrival : nullptr};

    gpu::Dispatcher gpu = self.start_run("interpolation total");
    const gpu::Output output(gpu, checked);
    video::synthesise(gpu, interval, static_cast<float>(time - static_cast<double>(self.oldest + at)), output,
                      std::max(first.white, second.white));
    output.deliver(gpu);
} catch (const gl::OutOfMemory& error) {
    state().give_up(error);
}

bool FrameInterpolator::is_cut_after(std::size_t frame) {
    const std::size_t at = state().interval_at(static_cast<double>(frame) + 0.5);
    return video::read_verdict(state().device, state().frames[at + 1].arrival.verdict);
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
    state().give_up(error);
}

} // namespace parallax
