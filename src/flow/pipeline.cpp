#include <parallax/flow.hpp>

#include "core/fail.hpp"
#include "flow/advice.hpp"
#include "flow/estimate.hpp"
#include "flow/masks.hpp"
#include "flow/precise.hpp"
#include "gl/memory_watch.hpp"
#include "gpu/host_texture.hpp"

#include <optional>

namespace parallax {
namespace {

/// The caller's flow textures, checked.
struct Textures {
    Textures(const FlowTargets& targets, TextureView initial, TextureView first, TextureView second,
             Size size)
        : flow(gpu::inspect_texture(targets.flow, "the flow texture", GL_RG32F, size)),
          backward(
              gpu::inspect_optional_texture(targets.backward, "the backward flow texture", GL_RG32F, size)),
          confidence(
              gpu::inspect_optional_texture(targets.confidence, "the confidence texture", GL_R32F, size)),
          guess(gpu::inspect_optional_texture(initial, "the initial flow", GL_RG32F, size)) {
        gpu::require_distinct({targets.flow, targets.backward, targets.confidence}, {first, second});
    }

    gl::TextureRef flow, backward, confidence, guess;
};

gl::TextureRef inspect_mask(TextureView view, std::string_view role, Size size) {
    if (!view)
        return {};
    const gl::TextureRef mask = imaging::inspect_input(view, role);
    if (mask.size != size)
        refuse(role, " must be ", size, " like the images, not ", mask.size);
    return mask;
}

} // namespace

struct FlowPipeline::State {
    Device device;
    FlowOptions options;
    gl::Texture still_field = flow::make_still_field();
    gpu::Pool pool;
    /// What the pool and the pyramid were made for.
    Size size;
    std::optional<imaging::Pyramid> pyramid;
    std::optional<flow::LearnedInputs> learned;
    /// The pyramid's layer with the frame last pushed.
    std::optional<int> pushed_layer;

    gpu::Dispatcher start_run() { return {*gpu::Context::of(device), pool, {"flow total"}}; }

    void release() {
        pushed_layer.reset();
        pyramid.reset();
        learned.reset();
        pool.release();
    }

    [[noreturn]] void give_up(const gl::OutOfMemory& error) {
        release();
        throw error.advising(flow::memory_advice);
    }

    const imaging::Pyramid& pyramid_for(gpu::Dispatcher& gpu, Size wanted) {
        if (!pyramid || wanted != size) {
            release();
            const flow::LevelRange levels = flow::choose_levels(wanted, options);
            if (options.learned)
                learned.emplace(gpu, wanted);
            pyramid.emplace(gpu, wanted, options.precise ? 0 : levels.finest, levels.coarsest);
            size = wanted;
        }
        return *pyramid;
    }

    void prepare_for_network(gpu::Dispatcher& gpu, const imaging::Input& picture, int layer) const {
        if (learned)
            learned::prepare(gpu, picture, learned->pictures.frame(layer));
    }

    void estimate(gpu::Dispatcher& gpu, const imaging::Pyramid& images, int first_layer,
                  const Textures& textures, const std::optional<flow::Masks>& masks = {}) const {
        const gpu::Output flow(gpu, textures.flow);
        const gpu::Output backward(gpu, textures.backward);
        const gpu::Output confidence(gpu, textures.confidence);
        // The network looks too far around each pixel to be kept inside a mask.
        FlowOptions used = options;
        used.learned = options.learned && !masks;
        flow::estimate(gpu,
                       {images, first_layer, still_field.ref(), textures.guess, learned ? &*learned : nullptr,
                        masks ? &masks->pyramid() : nullptr},
                       used, {flow, backward, confidence});
        if (options.precise) {
            const gl::TextureRef inside = masks ? masks->pyramid()[0] : gl::TextureRef();
            const flow::Luma earlier{images[0], inside, first_layer};
            const flow::Luma later{images[0], inside, 1 - first_layer};
            flow::make_precise(gpu, earlier, later, flow);
            if (backward)
                flow::make_precise(gpu, later, earlier, backward);
        }
        if (masks)
            masks->blank(gpu, {flow, backward, confidence});
        for (const gpu::Output* output : {&flow, &backward, &confidence})
            output->deliver(gpu);
    }
};

FlowPipeline::FlowPipeline(Device& device, const FlowOptions& options) {
    options.validate();
    gpu::require_current(device);
    state_ = std::make_unique<State>(State{device, options});
}

FlowPipeline::FlowPipeline(FlowPipeline&&) noexcept = default;
FlowPipeline& FlowPipeline::operator=(FlowPipeline&&) noexcept = default;
FlowPipeline::~FlowPipeline() = default;

FlowPipeline::State& FlowPipeline::state() const {
    if (!state_)
        refuse("this FlowPipeline has been moved from");
    return *state_;
}

const FlowOptions& FlowPipeline::options() const {
    return state().options;
}

void FlowPipeline::set_options(const FlowOptions& options) {
    gpu::require_current(state().device);
    options.validate();
    if (options != state().options)
        state().release();
    state().options = options;
}

void FlowPipeline::run(TextureView first, TextureView second, const FlowTargets& targets,
                       TextureView initial) {
    run(first, second, targets, initial, {});
}

void FlowPipeline::run(TextureView first, TextureView second, const FlowTargets& targets, TextureView initial,
                       const FlowMasks& masks) try {
    gpu::require_current(state().device);
    const imaging::Input first_input = imaging::inspect_input(first, "the first image");
    const imaging::Input second_input = imaging::inspect_input(second, "the second image");
    imaging::require_same_size(first_input, second_input);
    const Textures textures(targets, initial, first, second, first_input.size);
    const gl::TextureRef first_mask = inspect_mask(masks.first, "the first mask", first_input.size);
    const gl::TextureRef second_mask = inspect_mask(masks.second, "the second mask", first_input.size);
    gpu::require_distinct({targets.confidence}, {masks.first, masks.second});

    gpu::Dispatcher gpu = state().start_run();
    const imaging::Pyramid& pyramid = state().pyramid_for(gpu, first_input.size);
    restart();
    pyramid.build(gpu, first_input, second_input);
    state().prepare_for_network(gpu, first_input, 0);
    state().prepare_for_network(gpu, second_input, 1);
    std::optional<flow::Masks> inside;
    if (first_mask || second_mask)
        inside.emplace(gpu, first_mask, second_mask,
                       flow::choose_levels(first_input.size, options()).coarsest);
    state().estimate(gpu, pyramid, 0, textures, inside);
} catch (const gl::OutOfMemory& error) {
    state().give_up(error);
}

bool FlowPipeline::push(TextureView frame, const FlowTargets& targets, TextureView initial) try {
    gpu::require_current(state().device);
    const imaging::Input input = imaging::inspect_input(frame, "the frame");
    const Textures textures(targets, initial, frame, {}, input.size);

    gpu::Dispatcher gpu = state().start_run();
    const imaging::Pyramid& pyramid = state().pyramid_for(gpu, input.size);
    const std::optional<int> previous = state().pushed_layer;
    const int layer = previous == 0 ? 1 : 0;
    pyramid.build_layer(gpu, input, layer);
    state().prepare_for_network(gpu, input, layer);
    if (previous)
        state().estimate(gpu, pyramid, *previous, textures);
    state().pushed_layer = layer;
    return previous.has_value();
} catch (const gl::OutOfMemory& error) {
    state().give_up(error);
}

void FlowPipeline::restart() {
    state().pushed_layer.reset();
}

FlowImages FlowPipeline::run(const Image& first, const Image& second, const FlowRequest& request) try {
    Device& device = state().device;
    const auto target = [&](bool wanted, int channels) {
        return wanted ? device.create_texture(first.size(), channels, SampleType::f32) : Texture();
    };
    const auto result = [&](const Texture& texture) {
        return texture.view() ? device.download(texture) : Image();
    };

    const Texture flow = target(true, 2);
    const Texture backward = target(request.backward, 2);
    const Texture confidence = target(request.confidence, 1);
    const Texture first_texture = device.upload(first);
    const Texture second_texture = device.upload(second);
    const Texture initial = request.initial ? device.upload(*request.initial) : Texture();
    gpu::Context::of(device)->timer.wait_if_timing();
    run(first_texture, second_texture, {flow, backward, confidence}, initial);
    return {result(flow), result(backward), result(confidence)};
} catch (const gl::OutOfMemory& error) {
    state().give_up(error);
}

std::size_t FlowPipeline::gpu_memory_bytes() const {
    return state().pool.bytes();
}

} // namespace parallax
