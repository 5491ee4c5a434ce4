// tools/training/network.py has the same routine, step for step.
#include "learned/trunk.hpp"

#include "learned/correlation.hpp"

namespace parallax::learned {
namespace {

using enum Activation;

int scale_of(int level) {
    return 4 << level;
}

/// The coarser levels share their weights.
std::string encoder_of(int level) {
    return level < 2 ? "encode" + std::to_string(scale_of(level)) : "encode";
}

std::string decoder_of(int level) {
    return level == 0 ? "fine" : "coarse";
}

} // namespace

Trunk::Trunk(gpu::Dispatcher& gpu, const Weights& weights, std::span<const Level> levels,
             const TensorView& pictures)
    : gpu_(gpu), weights_(weights), levels_(levels) {
    const auto timed = gpu_.scope({"encode"});
    half_ = apply("encode2", {{pictures}, relu});
    for (int i = 0; i < std::ssize(levels_); ++i) {
        const std::string name = encoder_of(i);
        features_[i] = blocks(name, i < 2 ? 2 : 1, apply(name, {{i == 0 ? half_ : features_[i - 1]}}));
        descriptors_[i] = normalise(gpu_, apply(decoder_of(i) + ".describe", {{features_[i]}}));
    }
}

Draft Trunk::draft(int source, const gl::TextureRef& classical, const Tensor& evidence) {
    const auto summaries = summarise(source, classical, evidence);
    Draft draft;
    for (int i = static_cast<int>(levels_.size()) - 1; i >= 0; --i)
        draft =
            decode(source, i, summaries[i], std::move(draft), i > 0 ? features_[i - 1].size : classical.size);
    return draft;
}

Tensor Trunk::decide(const std::string& name, int block_count, int source, const Draft& draft, Tensor state) {
    state = add(name + ".mix", {half_.frame(source), draft.state.doubled()}, relu, std::move(state));
    return apply(name + ".decide", {{blocks(name, block_count, std::move(state))}});
}

Tensor Trunk::apply(const std::string& name, const Convolution& convolution) {
    return convolve(gpu_, weights_[name], convolution);
}

Tensor Trunk::add(const std::string& name, std::initializer_list<TensorView> inputs, Activation activation,
                  Tensor state) {
    const Convolution convolution{inputs, activation, state};
    return convolve(gpu_, weights_[name], convolution, std::move(state));
}

Tensor Trunk::blocks(const std::string& name, int count, Tensor state) {
    for (int block = 0; block < count; ++block) {
        const std::string prefix = name + '.' + std::to_string(block);
        const Tensor inner = apply(prefix + 'a', {{state}, relu});
        state = add(prefix + 'b', {inner}, block + 1 == count ? bounded : none, std::move(state));
    }
    return state;
}

auto Trunk::summarise(int source, const gl::TextureRef& classical, const Tensor& evidence)
    -> std::array<Summary, most_levels> {
    const auto timed = gpu_.scope({"summarise"});
    const TensorView features = features_[0].frame(source);
    std::array<Summary, most_levels> all;
    all[0] = {pool(gpu_, classical, evidence, 4),
              blocks("guide4", 1, apply("guide4", {{apply("evidence", {{evidence}, relu}), features}}))};
    for (std::size_t i = 1; i < levels_.size(); ++i) {
        const auto& [flow, guide] = all[i - 1];
        all[i] = {pool(gpu_, flow, guide, 2), blocks("guide", 1, apply("guide", {{guide}}))};
    }
    return all;
}

Draft Trunk::decode(int source, int index, const Summary& classical, Draft coarser, Size finer) {
    const auto timed = gpu_.scope({"level", index + 2, classical.flow.size});
    const std::string name = decoder_of(index);
    const FramePair descriptors{descriptors_[index], source};
    const TensorView features = features_[index].frame(source);
    Flow flow = std::move(coarser.flow);
    const auto current = [&]() -> const gl::TextureRef& { return flow ? flow : classical.flow; };

    const Flow found = search(gpu_, descriptors, current(), levels_[index].search_reach);
    const Tensor context = apply("context" + std::to_string(scale_of(index)),
                                 {{features, classical.guide, coarser.state.doubled()}});
    Tensor state;
    for (int iteration = 0; iteration < levels_[index].iterations; ++iteration) {
        const Candidates candidates{current(), classical.flow, found};
        state = apply(name + ".mix",
                      {{state ? state : context, observe(gpu_, descriptors, candidates)}, relu, context});
        state = blocks(name, 2, std::move(state));
        flow = update(gpu_, candidates, apply(name + ".decide", {{state}}), scale_of(index));
        flow = spread(gpu_, flow, apply(name + ".relate", {{state, features}}));
    }

    flow = upsample(gpu_, flow, apply(name + ".upsample", {{state}}), index > 0 ? 2 : 4, finer);
    return {std::move(flow), std::move(state)};
}

} // namespace parallax::learned
