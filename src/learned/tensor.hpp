// The network's activations.
#pragma once

#include "gpu/dispatcher.hpp"

namespace parallax::learned {

/// Borrows layers of a GL_RGBA16F array. Each holds a slice of four channels, and one frame follows another.
struct TensorView : gl::TextureRef {
    int slices = 0;
    int frames = 1;
    int first_layer = 0;
    /// A 1x1 convolution is to read it at twice its size.
    bool enlarged = false;

    TensorView frame(int index) const { return {*this, slices, 1, first_layer + index * slices, enlarged}; }
    TensorView doubled() const { return {*this, slices, frames, first_layer, true}; }
};

/// Scratch from the dispatcher's pool; empty by default.
class Tensor : public TensorView {
public:
    Tensor() = default;
    Tensor(gpu::Dispatcher& gpu, Size pixels, int channels, int frame_count = 1)
        : lease_(gpu.texture(GL_RGBA16F, pixels, frame_count * channels / 4)) {
        static_cast<TensorView&>(*this) = {lease_, channels / 4, frame_count};
    }

private:
    gpu::TextureLease lease_;
};

/// GL_RG32F, in the pixels of its own level.
using Flow = gpu::TextureLease;

} // namespace parallax::learned
