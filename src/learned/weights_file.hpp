// The file of weights that tools/training writes. docs/learned.md gives its format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace parallax::learned {

/// The weights of eight outputs fit the shared memory that OpenGL guarantees.
inline constexpr int most_fan_in = 1024;

struct LayerShape {
    int inputs = 0;
    int outputs = 0;
    int kernel = 1;
    int stride = 1;

    int fan_in() const { return kernel * kernel * inputs; }
};

struct StoredLayer : LayerShape {
    std::string name;
    /// Half floats: the weights in the order (output, row, column, input), and then the biases.
    std::vector<std::uint16_t> values;
};

/// Throws unless the file is whole, of this version, and has only layers that `convolve` can run.
std::vector<StoredLayer> parse_weights(std::span<const std::byte> file);

/// flow.weights and stereo.weights, as the build found them.
std::span<const std::byte> flow_weights();
std::span<const std::byte> stereo_weights();

} // namespace parallax::learned
