#include "measure/follower.hpp"

#include "core/arithmetic.hpp"
#include "flow/cells.hpp"
#include "flow/masks.hpp"
#include "flow/precise.hpp"

namespace parallax::measure {
namespace {

using gpu::reads, gpu::samples, gpu::writes, gpu::TextureLease;

// In pixels. It reaches across what is covered, or has left the frame.
constexpr float trend_sigma = 32;

/// The precise refinement comes last, on the frame as it was given.
FlowOptions without_precise(FlowOptions options) {
    options.precise = false;
    return options;
}

void chain(gpu::Dispatcher& gpu, const gl::TextureRef& first, const gl::TextureRef& second,
           const gl::TextureRef& chained, const gl::TextureRef& confidence = {}) {
    gpu.dispatch({
        .label = "chain",
        .shader = "measure/chain.comp",
        .defines = {{"REMAINDER", static_cast<bool>(confidence)}},
        .resources = {reads("first", first), samples("second", second), writes("chained", chained),
                      writes("confidence", confidence)},
        .uniforms = {{"size", chained.size}},
        .extent = chained.size,
    });
}

/// `spacing` is that of the flow's samples, in pixels.
TextureLease verify(gpu::Dispatcher& gpu, const imaging::Input& reference, const imaging::Input& frame,
                    const gl::TextureRef& flow, int spacing) {
    TextureLease cells = gpu.texture(GL_RGBA32F, ceil_div(frame.size, flow::cell_side));
    gpu.dispatch({
        .label = "verify",
        .shader = "measure/verify.comp",
        .resources = {reads("reference", reference), samples("frame", frame), samples("flow", flow),
                      writes("cells", cells)},
        .uniforms = {{"size", frame.size},
                     {"reference_encoding", reference.encoding},
                     {"frame_encoding", frame.encoding},
                     {"to_flow", 1.0F / glm::vec2(spacing * flow.size.width, spacing * flow.size.height)}},
        .extent = cells.size,
    });
    return cells;
}

} // namespace

Follower::Follower(Device& device, const FlowOptions& options)
    : device_(device), precise_(options.precise), pipeline_(device, without_precise(options)) {}

gpu::Dispatcher Follower::start_run() {
    return {*gpu::Context::of(device_), pool_, {"follow"}};
}

void Follower::push(const Layer& reference, const Layer& frame) {
    if (last_frame_) {
        match(reference, frame, guess(reference.picture, frame.picture));
    } else {
        flow_ = pool_.texture({GL_RG32F, frame.picture.size});
        confidence_ = pool_.texture({GL_R32F, frame.picture.size});
        const TextureLease at_rest = pool_.texture(flow_);
        glClearTexImage(at_rest.id, 0, GL_RG, GL_FLOAT, nullptr);
        match(reference, frame, at_rest);
    }
    finish(reference, frame);

    // Not Dispatcher::copy, whose framebuffer can take NVIDIA's driver far longer than all the rest.
    const gl::TextureRef& picture = frame.picture;
    last_frame_ = {};
    last_frame_ = pool_.texture(picture);
    glCopyImageSubData(picture.id, GL_TEXTURE_2D, 0, 0, 0, 0, last_frame_.id, GL_TEXTURE_2D, 0, 0, 0, 0,
                       picture.size.width, picture.size.height, 1);
}

TextureLease Follower::guess(const imaging::Input& reference, const imaging::Input& frame) {
    const TextureLease step = pool_.texture(flow_);
    pipeline_.run({last_frame_.id}, {frame.id}, {{step.id}});

    gpu::Dispatcher gpu = start_run();
    const TextureLease chained = gpu.texture(GL_RG32F, frame.size);
    chain(gpu, flow_, step, chained);
    const TextureLease flow_verdicts = verify(gpu, reference, frame, chained, 1);
    const TextureLease trend = flow::fit_trend(gpu, flow_verdicts, trend_sigma);
    const TextureLease trend_verdicts = verify(gpu, reference, frame, trend, flow::cell_side);
    TextureLease steadied = gpu.texture(GL_RG32F, frame.size);
    gpu.dispatch({
        .label = "steady",
        .shader = "measure/steady.comp",
        .resources = {reads("flow", chained), reads("trend", trend), samples("flow_verdicts", flow_verdicts),
                      samples("trend_verdicts", trend_verdicts), writes("steadied", steadied)},
        .uniforms = {{"size", frame.size}},
        .extent = frame.size,
    });
    return steadied;
}

void Follower::match(const Layer& reference, const Layer& frame, const gl::TextureRef& guess) {
    const bool is_grey =
        frame.picture.encoding == imaging::Input::grey && reference.picture.encoding == imaging::Input::grey;
    const TextureLease registered = pool_.texture({is_grey ? GLenum{GL_R32F} : GL_RGBA32F, guess.size});
    {
        // Where the frame shows nothing, the reference matches itself, and the guess stands.
        gpu::Dispatcher gpu = start_run();
        warp(gpu, frame, guess, registered, reference.picture);
    }
    const TextureLease remainder = pool_.texture(flow_);
    pipeline_.run({reference.picture.id}, {registered.id}, {{remainder.id}, {}, {confidence_.id}}, {},
                  {{reference.alpha.id}});
    gpu::Dispatcher gpu = start_run();
    chain(gpu, remainder, guess, flow_, confidence_);
}

void Follower::finish(const Layer& reference, const Layer& frame) {
    gpu::Dispatcher gpu = start_run();
    std::optional<flow::Masks> masks;
    if (reference.alpha || frame.alpha)
        masks.emplace(gpu, reference.alpha, frame.alpha, 0);
    if (precise_) {
        const imaging::Pyramid lumas(gpu, flow_.size, 0, 0);
        lumas.build(gpu, reference.picture, frame.picture);
        const gl::TextureRef inside = masks ? masks->pyramid()[0] : gl::TextureRef();
        flow::make_precise(gpu, {lumas[0], inside, 0}, {lumas[0], inside, 1}, flow_);
    }
    if (masks)
        masks->blank(gpu, {flow_, {}, confidence_});
}

} // namespace parallax::measure
