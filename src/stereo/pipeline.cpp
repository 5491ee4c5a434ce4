#include "core/fail.hpp"
#include "gl/memory_watch.hpp"
#include "gpu/host_texture.hpp"
#include "stereo/survey.hpp"
#include "stereo/workspace.hpp"

namespace parallax {
namespace {

stereo::Pair inspect_pair(TextureView left, TextureView right) {
    stereo::Pair pair{imaging::inspect_input(left, "the left image"),
                      imaging::inspect_input(right, "the right image")};
    imaging::require_same_size(pair.left, pair.right);
    return pair;
}

void require_runnable(const StereoOptions& options) {
    options.validate();
    if (options.automatic_range)
        refuse_option("disparities",
                      "cannot be automatic in a StereoPipeline, which never waits for the GPU; "
                      "take the range from its survey()");
}

} // namespace

struct StereoPipeline::State {
    Device device;
    StereoOptions options;
    stereo::Workspace workspace;

    gpu::Context& context() const { return *gpu::Context::of(device); }

    [[noreturn]] void give_up(const gl::OutOfMemory& error) {
        workspace.release();
        throw error.advising(stereo::memory_advice);
    }
};

StereoPipeline::StereoPipeline(Device& device, const StereoOptions& options)
    : state_(std::make_unique<State>(State{device, options})) {
    require_runnable(options);
    gpu::require_current(device);
}

StereoPipeline::StereoPipeline(StereoPipeline&& other) noexcept = default;
StereoPipeline& StereoPipeline::operator=(StereoPipeline&& other) noexcept = default;
StereoPipeline::~StereoPipeline() = default;

StereoPipeline::State& StereoPipeline::state() const {
    if (!state_)
        refuse("this StereoPipeline has been moved from");
    return *state_;
}

const StereoOptions& StereoPipeline::options() const {
    return state().options;
}

void StereoPipeline::set_options(const StereoOptions& options) {
    gpu::require_current(state().device);
    require_runnable(options);
    if (options != state().options)
        state().workspace.release();
    state().options = options;
}

void StereoPipeline::run(TextureView left, TextureView right, const StereoTargets& targets) try {
    gpu::require_current(state().device);
    const stereo::Pair pair = inspect_pair(left, right);
    const Size size = pair.left.size;
    const auto disparity_target =
        gpu::inspect_texture(targets.disparity, "the disparity target", GL_R32F, size);
    const auto confidence_target =
        gpu::inspect_optional_texture(targets.confidence, "the confidence target", GL_R32F, size);
    gpu::require_distinct({targets.disparity, targets.confidence}, {left, right});

    state().workspace.match(state().context(), state().options, pair, disparity_target, confidence_target);
} catch (const gl::OutOfMemory& error) {
    state().give_up(error);
}

StereoImages StereoPipeline::run(const Image& left, const Image& right, const StereoRequest& request) try {
    Device& device = state().device;
    const Texture left_texture = device.upload(left);
    const Texture right_texture = device.upload(right);
    const Texture disparity = device.create_texture(left.size(), 1, SampleType::f32);
    const Texture confidence =
        request.confidence ? device.create_texture(left.size(), 1, SampleType::f32) : Texture();
    state().context().timer.wait_if_timing();
    run(left_texture, right_texture, {disparity, confidence});
    return {device.download(disparity), request.confidence ? device.download(confidence) : Image()};
} catch (const gl::OutOfMemory& error) {
    state().give_up(error);
}

void StereoPipeline::refine(TextureView disparity, TextureView left, TextureView target,
                            TextureView right_disparity) try {
    gpu::require_current(state().device);
    const Refinement& refinement = state().options.refinement;
    if (refinement == Refinement())
        refuse("the options have no refinement to apply");
    if (refinement.consistency && !right_disparity)
        refuse("the consistency check needs the right image's disparity");
    if (!refinement.consistency && right_disparity)
        refuse("the right image's disparity is only for the consistency check, which is off");
    const imaging::Input picture = imaging::inspect_input(left, "the image");
    const Size size = picture.size;
    const auto source = gpu::inspect_texture(disparity, "the disparity", GL_R32F, size);
    const auto right_view =
        gpu::inspect_optional_texture(right_disparity, "the right disparity", GL_R32F, size);
    const auto refined_target = gpu::inspect_texture(target, "the target", GL_R32F, size);
    gpu::require_distinct({target}, {disparity, left, right_disparity});

    state().workspace.refine(state().context(), state().options, source, picture, right_view, refined_target);
} catch (const gl::OutOfMemory& error) {
    state().give_up(error);
}

Image StereoPipeline::refine(const Image& disparity, const Image& left, const Image* right_disparity) try {
    Device& device = state().device;
    const Texture source = device.upload(disparity);
    const Texture picture = device.upload(left);
    const Texture right_view = right_disparity ? device.upload(*right_disparity) : Texture();
    const Texture target = device.create_texture(left.size(), 1, SampleType::f32);
    state().context().timer.wait_if_timing();
    refine(source, picture, target, right_view);
    return device.download(target);
} catch (const gl::OutOfMemory& error) {
    state().give_up(error);
}

RangeSurvey StereoPipeline::survey(TextureView left, TextureView right) try {
    gpu::require_current(state().device);
    const stereo::Pair pair = inspect_pair(left, right);
    // A pool of its own, since a survey is rare and its scratch is of no use to a run.
    gpu::Pool pool;
    const stereo::CoarseMatch match = [&] {
        gpu::Dispatcher gpu(state().context(), pool, {"survey"});
        return stereo::match_coarsely(gpu, pair,
                                      stereo::resolve_memory_limit(gpu.capabilities(), state().options));
    }();
    const Image disparities = state().device.download({match.disparities.id});
    const Image confidence = state().device.download({match.confidence.id});
    return stereo::summarise({disparities.samples<float>().data(), confidence.samples<float>().data(),
                              disparities.size(), match.factor},
                             state().options.range);
} catch (const gl::OutOfMemory& error) {
    state().give_up(error);
}

RangeSurvey StereoPipeline::survey(const Image& left, const Image& right) try {
    return survey(state().device.upload(left), state().device.upload(right));
} catch (const gl::OutOfMemory& error) {
    state().give_up(error);
}

std::size_t StereoPipeline::gpu_memory_bytes() const {
    return state().workspace.bytes();
}

} // namespace parallax
