// tools/training/network.py is the same routine, step for step.
#include "learned/network.hpp"

#include "learned/convolution.hpp"
#include "learned/correlation.hpp"

namespace parallax::learned {
namespace {

using enum Activation;

struct Level {
    /// It has 1/2^number of the resolution.
    int number;
    /// The coarser levels share their weights.
    const char* encoder;
    int encoder_blocks;
    const char* decoder;
    int search_radius;
    int iterations;

    int scale() const { return 1 << number; }
};

constexpr int level_count = 4;
constexpr std::array<Level, level_count> levels{{{2, "encode4", 2, "fine", 4, 2},
                                                 {3, "encode8", 2, "coarse", 12, 2},
                                                 {4, "encode", 1, "coarse", 12, 2},
                                                 {5, "encode", 1, "coarse", 8, 1}}};

/// The classical flow at one level, with a guide to it whose first channel is doubt.
struct Summary {
    Flow flow;
    Tensor guide;
};

/// What one level hands to the next.
struct Draft {
    Flow flow;
    Tensor state;
};

class Network {
public:
    /// Encodes both frames, which serves both directions.
    Network(gpu::Dispatcher& gpu, const Weights& weights, const TensorView& pictures)
        : gpu_(gpu), weights_(weights) {
        const auto timed = gpu_.scope({"encode"});
        half_ = apply("encode2", {{pictures}, relu});
        for (int i = 0; i < level_count; ++i) {
            const std::string name = levels[i].encoder;
            features_[i] =
                blocks(name, levels[i].encoder_blocks, apply(name, {{i == 0 ? half_ : features_[i - 1]}}));
            descriptors_[i] =
                normalise(gpu_, apply(levels[i].decoder + std::string(".describe"), {{features_[i]}}));
        }
    }

    void refine(const Task& task, const Verdict& verdict) {
        Tensor evidence = inspect(gpu_, task.pictures, task.forward, task.backward, task.forward, 2);
        const std::array<Summary, level_count> summaries = summarise(task, evidence);
        Draft draft;
        for (int i = level_count - 1; i >= 0; --i)
            draft = decode(task, i, summaries[i], std::move(draft));
        finish(task, std::move(evidence), draft, verdict);
    }

private:
    Tensor apply(const std::string& name, const Convolution& convolution) {
        return convolve(gpu_, weights_[name], convolution);
    }

    /// Adds a convolution to `state`, in place.
    Tensor add(const std::string& name, std::initializer_list<TensorView> inputs, Activation activation,
               Tensor state) {
        const Convolution convolution{inputs, activation, state};
        return convolve(gpu_, weights_[name], convolution, std::move(state));
    }

    Tensor blocks(const std::string& name, int count, Tensor state) {
        for (int block = 0; block < count; ++block) {
            const std::string prefix = name + '.' + std::to_string(block);
            const Tensor inner = apply(prefix + 'a', {{state}, relu});
            state = add(prefix + 'b', {inner}, block + 1 == count ? bounded : none, std::move(state));
        }
        return state;
    }

    std::array<Summary, level_count> summarise(const Task& task, const Tensor& evidence) {
        const auto timed = gpu_.scope({"summarise"});
        const TensorView features = features_[0].frame(task.pictures.source);
        std::array<Summary, level_count> all;
        all[0] = {pool(gpu_, task.forward, evidence, 4),
                  blocks("guide4", 1, apply("guide4", {{apply("evidence", {{evidence}, relu}), features}}))};
        for (int i = 1; i < level_count; ++i) {
            const auto& [flow, guide] = all[i - 1];
            all[i] = {pool(gpu_, flow, guide, 2), blocks("guide", 1, apply("guide", {{guide}}))};
        }
        return all;
    }

    Draft decode(const Task& task, int index, const Summary& classical, Draft coarser) {
        const Level& level = levels[index];
        const auto timed = gpu_.scope({"level", level.number, classical.flow.size});
        const std::string name = level.decoder;
        const FramePair descriptors{descriptors_[index], task.pictures.source};
        const TensorView features = features_[index].frame(descriptors.source);
        Flow flow = std::move(coarser.flow);
        const auto current = [&]() -> const gl::TextureRef& { return flow ? flow : classical.flow; };

        const Flow found = search(gpu_, descriptors, current(), level.search_radius);
        const Tensor context = apply("context" + std::to_string(level.scale()),
                                     {{features, classical.guide, coarser.state.doubled()}});
        Tensor state;
        for (int iteration = 0; iteration < level.iterations; ++iteration) {
            const Candidates candidates{current(), classical.flow, found};
            state = apply(name + ".mix",
                          {{state ? state : context, observe(gpu_, descriptors, candidates)}, relu, context});
            state = blocks(name, 2, std::move(state));
            flow = update(gpu_, candidates, apply(name + ".decide", {{state}}), level.scale());
            flow = spread(gpu_, flow, apply(name + ".relate", {{state, features}}));
        }

        const Size finer = index > 0 ? features_[index - 1].size : task.forward.size;
        flow = upsample(gpu_, flow, apply(name + ".upsample", {{state}}), index > 0 ? 2 : 4, finer);
        return {std::move(flow), std::move(state)};
    }

    /// The classical flow is the more precise where it is right, so each pixel chooses once more.
    void finish(const Task& task, Tensor evidence, const Draft& draft, const Verdict& verdict) {
        const auto timed = gpu_.scope({"finish"});
        Tensor state = apply("finish.recall", {{evidence}});
        // The draft's evidence can now have its memory.
        evidence = {};
        evidence = inspect(gpu_, task.pictures, draft.flow, task.backward, task.forward, 0);
        state = add("finish.look", {evidence}, none, std::move(state));
        state = add("finish.mix", {half_.frame(task.pictures.source), draft.state.doubled()}, relu,
                    std::move(state));
        state = blocks("finish", 1, std::move(state));
        conclude(gpu_, {task.forward, draft.flow, task.backward}, apply("finish.decide", {{state}}), verdict);
    }

    gpu::Dispatcher& gpu_;
    const Weights& weights_;
    Tensor half_;
    std::array<Tensor, level_count> features_;
    std::array<Tensor, level_count> descriptors_;
};

} // namespace

Weights load_weights(const gl::Capabilities& capabilities) {
    return {parse_weights(embedded_weights()),
            capabilities.packed_halves ? Precision::half : Precision::single};
}

void refine(gpu::Dispatcher& gpu, const Weights& weights, const Task& task, const Verdict& forward,
            const Verdict& backward) {
    const auto timed = gpu.scope({"learned refinement"});
    Network network(gpu, weights, task.pictures.frames);
    network.refine(task, forward);
    if (backward.flow) {
        const auto timed_backward = gpu.scope({"backward"});
        network.refine({{task.pictures.frames, task.pictures.source ^ 1}, task.backward, task.forward},
                       backward);
    }
}

} // namespace parallax::learned
