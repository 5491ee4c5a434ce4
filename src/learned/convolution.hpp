// The one pass that has weights.
#pragma once

#include "learned/tensor.hpp"
#include "learned/weights.hpp"

namespace parallax::learned {

/// Matches the constants in convolve.comp. `bounded` is 2 tanh(x / 2).
enum class Activation : int { none = 0, relu = 1, bounded = 2 };

/// How a convolution is dealt out.
struct Tiling {
    /// The pixels of a column that one invocation computes.
    int rows;
    /// The invocations that share each sum.
    int split;
    /// Copies the weights to shared memory. It needs single precision and a split of 1.
    bool staged = false;
};

struct Convolution {
    /// Up to three, whose channels are joined; empty ones are left out. The first gives the size and the
    /// frames.
    std::initializer_list<TensorView> inputs;
    Activation activation = Activation::none;
    /// Added before the activation: a whole Tensor of the result's shape.
    TensorView residual = {};
    /// By default it follows from the amount of work.
    std::optional<Tiling> tiling = {};
};

/// Pads with zeros, after repeating the edge up to a multiple of the stride.
/// To save memory, `result` may be given, and may be the residual.
Tensor convolve(gpu::Dispatcher& gpu, const Layer& layer, const Convolution& convolution, Tensor result = {});

} // namespace parallax::learned
