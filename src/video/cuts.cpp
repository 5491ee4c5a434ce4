#include "video/cuts.hpp"

#include "core/fail.hpp"
#include "gpu/host_texture.hpp"

#include <parallax/video.hpp>

#include <algorithm>

namespace parallax {

gpu::TextureLease video::detect_cut(gpu::Dispatcher& gpu, const imaging::Input& first,
                                    const imaging::Input& second, const gl::TextureRef& flow) {
    // A window spans about a twentieth of the picture, and at least three patches.
    const int spacing = std::max(3, static_cast<int>(std::sqrt(first.size.area()) / 150));
    // One for each invocation of cut.comp.
    const gpu::TextureLease votes = gpu.texture(GL_RGBA8, {32, 32});
    gpu.dispatch({.label = "cut votes",
                  .shader = "video/cut_votes.comp",
                  .resources = {gpu::reads("first", first), gpu::reads("second", second),
                                gpu::reads("flow", flow), gpu::writes("votes", votes)},
                  .uniforms = {{"first_encoding", first.encoding},
                               {"second_encoding", second.encoding},
                               {"size", first.size},
                               {"spacing", spacing}},
                  .extent = votes.size});
    gpu::TextureLease verdict = gpu.texture(GL_R32F, {1, 1});
    gpu.dispatch({.label = "cut",
                  .shader = "video/cut.comp",
                  .resources = {gpu::reads("votes", votes), gpu::writes("verdict", verdict)},
                  .extent = 1});
    return verdict;
}

gpu::TextureLease video::carry_flow(gpu::Dispatcher& gpu, const gl::TextureRef& flow,
                                    const gl::TextureRef& verdict) {
    gpu::TextureLease guess = gpu.texture(GL_RG32F, flow.size);
    gpu.dispatch(
        {.label = "carry flow",
         .shader = "video/carry_flow.comp",
         .resources = {gpu::reads("flow", flow), gpu::reads("verdict", verdict), gpu::writes("guess", guess)},
         .uniforms = {{"size", flow.size}},
         .extent = flow.size});
    return guess;
}

bool video::read_verdict(Device& device, const gl::TextureRef& verdict) {
    return device.download({verdict.id}).at<float>(0, 0) > 0;
}

struct CutDetector::State {
    Device device;
    gpu::Pool pool;
};

CutDetector::CutDetector(Device& device) : state_(std::make_unique<State>(State{device})) {
    gpu::require_current(device);
}
CutDetector::CutDetector(CutDetector&&) noexcept = default;
CutDetector& CutDetector::operator=(CutDetector&&) noexcept = default;
CutDetector::~CutDetector() = default;

bool CutDetector::is_cut(TextureView first, TextureView second, TextureView flow) {
    if (!state_)
        refuse("this CutDetector has been moved from");
    gpu::require_current(state_->device);
    const imaging::Input first_input = imaging::inspect_input(first, "the first frame");
    const imaging::Input second_input = imaging::inspect_input(second, "the second frame");
    imaging::require_same_size(first_input, second_input);
    const gl::TextureRef vectors = gpu::inspect_texture(flow, "the flow", GL_RG32F, first_input.size);
    const gpu::TextureLease verdict = [&] {
        gpu::Dispatcher gpu(*gpu::Context::of(state_->device), state_->pool, {"cut detection total"});
        return video::detect_cut(gpu, first_input, second_input, vectors);
    }();
    return video::read_verdict(state_->device, verdict);
}

} // namespace parallax
