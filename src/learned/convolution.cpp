#include "learned/convolution.hpp"

#include "core/arithmetic.hpp"
#include "core/fail.hpp"

namespace parallax::learned {
namespace {

constexpr Size lanes{16, 2};

/// Measured on an H100 and on llvmpipe.
Tiling choose_tiling(const gl::Capabilities& capabilities, const Layer& layer, const Tensor& result) {
    if (capabilities.software)
        return {.rows = 8, .split = 1, .staged = true};
    constexpr int sums_per_invocation = 32;
    const std::size_t sums = result.size.area() * result.frames * layer.outputs;
    return {.rows = sums_per_invocation / group_size(layer.precision),
            .split = sums >= 2'000'000 ? 1 : (sums >= 150'000 ? 4 : 8)};
}

} // namespace

Tensor convolve(gpu::Dispatcher& gpu, const Layer& layer, const Convolution& convolution, Tensor result) {
    std::array<TensorView, 3> inputs;
    int count = 0;
    int channels = 0;
    for (const TensorView& input : convolution.inputs)
        if (input) {
            inputs.at(count++) = input;
            channels += 4 * input.slices;
        }
    if (channels != layer.inputs)
        fail(Error::Kind::internal, "the layer ", layer.name, " takes ", layer.inputs, " channels, not ",
             channels);

    if (!result)
        result = Tensor(gpu, ceil_div(inputs[0].size, layer.stride), layer.outputs, inputs[0].frames);
    const int group = group_size(layer.precision);
    const int groups = result.frames * layer.outputs / group;
    const Tiling tiling = convolution.tiling.value_or(choose_tiling(gpu.capabilities(), layer, result));
    const auto layout = [&](int i) {
        return glm::ivec4(inputs.at(i).first_layer, inputs.at(i).slices, inputs.at(i).enlarged, 0);
    };

    using gpu::reads, gpu::writes;
    gpu.dispatch({
        .label = "convolve",
        .shader = "learned/convolve.comp",
        .defines = {{"KERNEL", layer.kernel},
                    {"INPUTS", count},
                    {"ROWS", tiling.rows},
                    {"SPLIT", tiling.split},
                    {"QUADS", group / 4},
                    {"HALVES", layer.precision == Precision::half},
                    {"STAGED", tiling.staged ? most_fan_in : 0}},
        .resources = {reads("input0", inputs[0]), reads("input1", inputs[1]), reads("input2", inputs[2]),
                      reads("residual", convolution.residual ? convolution.residual : inputs[0]),
                      reads("Weights", layer.buffer), writes("result", result)},
        .uniforms = {{"layout0", layout(0)},
                     {"layout1", layout(1)},
                     {"layout2", layout(2)},
                     {"input_size", inputs[0].size},
                     {"size", result.size},
                     {"stride", layer.stride},
                     {"output_slices", result.slices},
                     {"has_residual", static_cast<bool>(convolution.residual)},
                     {"activation", static_cast<int>(convolution.activation)},
                     {"first_weight", layer.first / 4},
                     {"weights_per_group", (layer.fan_in() + 1) * group / 4}},
        .extent = {result.size, groups},
        .tile = {lanes.width, lanes.height * tiling.rows},
        .operations = layer.fan_in() * group,
    });
    return result;
}

} // namespace parallax::learned
