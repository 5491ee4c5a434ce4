#include "learned/weights.hpp"

#include "core/fail.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>

namespace parallax::learned {
namespace {

void append_in_shader_order(std::vector<std::uint16_t>& values, const StoredLayer& layer, int group) {
    const int taps = layer.kernel * layer.kernel;
    for (int first = 0; first < layer.outputs; first += group) {
        const auto append = [&](int start, int stride) {
            for (int output = first; output < first + group; ++output)
                values.push_back(layer.values[start + output * stride]);
        };
        append(layer.outputs * layer.fan_in(), 1);
        for (int slice = 0; slice < layer.inputs; slice += 4)
            for (int tap = 0; tap < taps; ++tap) {
                const int stored_tap = tap % layer.kernel * layer.kernel + tap / layer.kernel;
                for (int input = slice; input < slice + 4; ++input)
                    append(stored_tap * layer.inputs + input, layer.fan_in());
            }
    }
}

gl::Buffer upload(std::span<const std::uint16_t> halves, Precision precision) {
    if (precision == Precision::half)
        return gl::Buffer(halves.size_bytes(), 0, halves.data());
    std::vector<float> floats(halves.size());
    std::ranges::transform(halves, floats.begin(), glm::unpackHalf1x16);
    return gl::Buffer(std::span(floats).size_bytes(), 0, floats.data());
}

} // namespace

Weights::Weights(std::span<const StoredLayer> layers, Precision precision) {
    std::vector<std::uint16_t> values;
    for (const StoredLayer& stored : layers) {
        layers_[stored.name] = {stored, nullptr, precision, {}, static_cast<int>(values.size())};
        append_in_shader_order(values, stored, group_size(precision));
    }
    buffer_ = upload(values, precision);
    for (auto& [name, layer] : layers_) {
        layer.name = name.c_str();
        layer.buffer = buffer_->ref();
    }
}

const Layer& Weights::operator[](std::string_view name) const {
    const auto found = layers_.find(name);
    if (found == layers_.end())
        fail(Error::Kind::internal, "the network's weights have no layer ", name);
    return found->second;
}

} // namespace parallax::learned
