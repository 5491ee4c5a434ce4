// A network's weights on the GPU.
#pragma once

#include "gl/buffer.hpp"
#include "gl/capabilities.hpp"
#include "learned/weights_file.hpp"

#include <map>
#include <optional>

namespace parallax::learned {

/// Of the weights and of a convolution's sums. `half` needs Capabilities::packed_halves.
enum class Precision { single, half };

/// The outputs that one invocation computes. At either precision their weights for one input take 32 bytes.
constexpr int group_size(Precision precision) {
    return precision == Precision::half ? 16 : 8;
}

struct Layer : LayerShape {
    const char* name = nullptr;
    Precision precision = Precision::single;
    /// Each group of outputs has its biases, and then its weights in the order (slice of four inputs, column,
    /// row, input, output). `first` counts values.
    gl::BufferRef buffer;
    int first = 0;
};

class Weights {
public:
    Weights(std::span<const StoredLayer> layers, Precision precision);
    /// At the fastest precision that the driver has.
    Weights(std::span<const StoredLayer> layers, const gl::Capabilities& capabilities)
        : Weights(layers, capabilities.packed_halves ? Precision::half : Precision::single) {}

    /// Throws if there is none of that name.
    const Layer& operator[](std::string_view name) const;

private:
    std::map<std::string, Layer, std::less<>> layers_;
    std::optional<gl::Buffer> buffer_;
};

} // namespace parallax::learned
