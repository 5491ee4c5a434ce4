#include "video/interpolator.hpp"

#include "flow/advice.hpp"
#include "gpu/host_texture.hpp"
#include "video/cuts.hpp"

namespace parallax::video {
namespace {

/// The smallest that holds its values, also those beyond white.
GLenum format_to_keep(const imaging::Input& frame, float white) {
    if (white != 1)
        return GL_RGBA32F;
    if (gl::level_parameter(frame.id, frame.level, GL_TEXTURE_RED_TYPE) != GL_FLOAT)
        return GL_RGBA16;
    return frame.format == GL_RGBA16F ? GL_RGBA16F : GL_RGBA32F;
}

gpu::TextureLease keep_frame(gpu::Dispatcher& gpu, const imaging::Input& frame, float white, bool alpha) {
    gpu::TextureLease kept = gpu.texture(format_to_keep(frame, white), frame.size);
    gpu.dispatch({.label = "keep frame",
                  .shader = "video/keep_frame.comp",
                  .resources = {gpu::reads("frame", frame), gpu::writes("kept", kept)},
                  .uniforms = {{"encoding", frame.encoding},
                               {"white", white},
                               {"has_alpha", alpha},
                               {"size", frame.size}},
                  .extent = frame.size});
    return kept;
}

} // namespace

Interpolator::Interpolator(Device& device, const FlowOptions& options)
    : device_(device), options_(options), flow_(std::in_place, device, options) {}

void Interpolator::push(const imaging::Input& frame, float white, bool alpha) try {
    if (!frames_.empty())
        imaging::require_same_size(frames_.back().input(), frame);
    analysed_.reset();
    if (std::exchange(size_, frame.size) != frame.size)
        pool_.release();

    HeldFrame held{.white = white};
    {
        gpu::Dispatcher gpu = start_run("frame total");
        held.picture = keep_frame(gpu, frame, white, alpha);
    }
    if (!frames_.empty())
        held.arrival = find_motion(frames_.back(), held);
    frames_.push_back(std::move(held));
    if (frames_.size() > frames_held) {
        frames_.pop_front();
        frames_.front().arrival = {};
    }
} catch (const gl::OutOfMemory& error) {
    give_up(error);
}

Step Interpolator::find_motion(const HeldFrame& from, const HeldFrame& to) {
    Step step{pool_.texture({GL_RG32F, size_}), pool_.texture({GL_RG32F, size_})};
    const FlowTargets targets{{step.forward.id}, {step.backward.id}};
    if (!flow_)
        flow_.emplace(device_, options_);
    // The second push is a first use of memory too, though it starts with no allocation.
    gl::MemoryWatch watch(!flow_is_primed_);
    if (!std::exchange(flow_is_primed_, false)) {
        flow_->restart();
        flow_->push({from.picture.id}, targets);
    }
    flow_->push({to.picture.id}, targets);
    watch.require_room_for("the motion between two frames");
    gpu::Dispatcher gpu = start_run("cut detection total");
    step.verdict = detect_cut(gpu, from.input(), to.input(), step.forward);
    flow_is_primed_ = true;
    return step;
}

void Interpolator::restart() {
    frames_.clear();
    analysed_.reset();
    flow_is_primed_ = false;
}

void Interpolator::render(std::size_t frame, float share, Neighbours neighbours,
                          const gl::TextureRef& target) try {
    const HeldFrame& first = frames_.at(frame);
    const HeldFrame& second = frames_.at(frame + 1);
    const Interval interval{{first.picture, second.picture},
                            second.arrival,
                            neighbours.before ? &first.arrival : nullptr,
                            neighbours.after ? &frames_.at(frame + 2).arrival : nullptr};
    gpu::Dispatcher gpu = start_run("interpolation total");
    const gpu::Output output(gpu, target);
    if (!analysed_ || analysed_->frame != frame || analysed_->neighbours != neighbours) {
        analysed_.reset();
        analysed_ = {frame, neighbours, analyse_motion(gpu, interval)};
    }
    synthesise(gpu, interval, analysed_->motion, share, output, std::max(first.white, second.white));
    output.deliver(gpu);
} catch (const gl::OutOfMemory& error) {
    give_up(error);
}

void Interpolator::give_up(const gl::OutOfMemory& error) {
    flow_.reset();
    analysed_.reset();
    flow_is_primed_ = false;
    pool_.release();
    throw error.advising(flow::memory_advice);
}

} // namespace parallax::video
