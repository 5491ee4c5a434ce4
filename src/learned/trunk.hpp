// What the networks for flow and stereo share: a flow is refined from coarse levels to a full-size draft.
#pragma once

#include "learned/convolution.hpp"
#include "learned/fields.hpp"

#include <array>

namespace parallax::learned {

/// What the decoder does at one level. The first has 1/4 of the resolution, and each next one half of that.
struct Level {
    /// Of the wide search, across and down.
    glm::ivec2 search_reach;
    int iterations;
};

/// What one level hands to the next.
struct Draft {
    Flow flow;
    Tensor state;
};

class Trunk {
public:
    /// Encodes both frames, which serves both directions. `levels` must outlive it.
    Trunk(gpu::Dispatcher& gpu, const Weights& weights, std::span<const Level> levels,
          const TensorView& pictures);

    /// Refines the classical flow that starts in the frame `source`, given `inspect`'s evidence on it.
    Draft draft(int source, const gl::TextureRef& classical, const Tensor& evidence);
    /// The end of either network, at half the size. It adds the frame's earliest features and the draft's
    /// state to `state`, runs residual blocks, and returns a decision for each 2x2 pixels.
    Tensor decide(const std::string& name, int block_count, int source, const Draft& draft, Tensor state);

    Tensor apply(const std::string& name, const Convolution& convolution);
    /// Adds a convolution to `state`, in place.
    Tensor add(const std::string& name, std::initializer_list<TensorView> inputs, Activation activation,
               Tensor state);

private:
    static constexpr int most_levels = 4;

    /// The classical flow at one level, with a guide to it whose first channel is doubt.
    struct Summary {
        Flow flow;
        Tensor guide;
    };

    Tensor blocks(const std::string& name, int count, Tensor state);
    std::array<Summary, most_levels> summarise(int source, const gl::TextureRef& classical,
                                               const Tensor& evidence);
    Draft decode(int source, int index, const Summary& classical, Draft coarser, Size finer);

    gpu::Dispatcher& gpu_;
    const Weights& weights_;
    std::span<const Level> levels_;
    Tensor half_;
    std::array<Tensor, most_levels> features_;
    std::array<Tensor, most_levels> descriptors_;
};

} // namespace parallax::learned
