// The convolution against its definition, for each kind of layer and each way of dealing it out.
#include "core/arithmetic.hpp"
#include "learned/convolution.hpp"
#include "learned/rig.hpp"
#include "support/catch.hpp"

using namespace parallax;
using namespace parallax::learned;
using namespace parallax::test;
using glm::ivec2, glm::vec4;

namespace {

StoredLayer random_layer(LearnedRig& rig, const LayerShape& shape) {
    StoredLayer layer{shape, "layer", std::vector<std::uint16_t>(shape.outputs * (shape.fan_in() + 1UL))};
    for (std::uint16_t& value : layer.values)
        value = glm::packHalf1x16(rig.random(3 / std::sqrt(static_cast<float>(shape.fan_in()))));
    return layer;
}

float sum_at(const StoredLayer& layer, const Slices& input, int output, ivec2 pixel) {
    const Size cells = ceil_div(input[0].size, layer.stride);
    float sum = glm::unpackHalf1x16(layer.values[layer.outputs * layer.fan_in() + output]);
    for (int i = 0; i < layer.fan_in(); ++i) {
        const int tap = i / layer.inputs;
        const ivec2 at = layer.stride * pixel + ivec2(tap % layer.kernel, tap / layer.kernel) -
                         (layer.kernel - layer.stride) / 2;
        if (at == glm::clamp(at, ivec2(0), layer.stride * ivec2(cells.width, cells.height) - 1))
            sum += glm::unpackHalf1x16(layer.values[output * layer.fan_in() + i]) *
                   channel(input, i % layer.inputs, at);
    }
    return sum;
}

vec4 slice_at(const StoredLayer& layer, const Slices& input, int slice, ivec2 pixel) {
    vec4 sums;
    for (int i = 0; i < 4; ++i)
        sums[i] = sum_at(layer, input, 4 * slice + i, pixel);
    return sums;
}

struct ConvolutionRig : LearnedRig {
    ConvolutionRig(Path path, const LayerShape& shape)
        : LearnedRig(path), precision(gpu.capabilities().packed_halves ? Precision::half : Precision::single),
          stored(random_layer(*this, shape)), weights({&stored, 1}, precision) {}

    Tiling tiling(int split) const { return {32 / group_size(precision), split}; }
    /// The sums reach about 4, where a half steps by 1/256.
    float tolerance() const { return precision == Precision::half ? 0.04F : 0.008F; }

    Precision precision;
    StoredLayer stored;
    Weights weights;
};

} // namespace

TEST_CASE("a 3x3 convolution with a residual matches the reference, however it is dealt out") {
    ConvolutionRig rig(GENERATE(from_range(distinct_paths())), {12, 32, 3, 1});
    // The last is this driver's own choice.
    const int split = GENERATE(1, 4, 8, 0);
    const std::optional<Tiling> tiling = split > 0 ? std::optional(rig.tiling(split)) : std::nullopt;
    const Activation activation = GENERATE(Activation::none, Activation::relu, Activation::bounded);
    const Size size = GENERATE(Size{1, 1}, Size{19, 21});
    CAPTURE(split, activation, size.width);
    const Slices input = rig.random_slices(size, 3);
    const Slices residual = rig.random_slices(size, 8);

    const Tensor result = convolve(rig.gpu, rig.weights["layer"],
                                   {{rig.upload(input)}, activation, rig.upload(residual), tiling});
    for (int slice = 0; slice < 8; ++slice)
        CHECK(share_near(result, slice, rig.tolerance(), [&](ivec2 p) {
                  const vec4 sum = slice_at(rig.stored, input, slice, p) + residual[slice](p);
                  if (activation == Activation::bounded)
                      return 2.0F * glm::tanh(sum / 2.0F);
                  return activation == Activation::relu ? glm::max(sum, 0.0F) : sum;
              }) == 1);
}

TEST_CASE("a strided convolution of two frames matches the reference") {
    const LayerShape shape =
        GENERATE(LayerShape{8, 16, 4, 2}, LayerShape{8, 16, 4, 4}, LayerShape{8, 16, 2, 2});
    ConvolutionRig rig(GENERATE(from_range(distinct_paths())), shape);
    const Size size = GENERATE(Size{1, 3}, Size{37, 22});
    CAPTURE(shape.kernel, shape.stride, size.width);
    const Slices both = rig.random_slices(size, 4);

    const Tensor result = convolve(rig.gpu, rig.weights["layer"], {{rig.upload(both, 2)}});
    REQUIRE(result.size == ceil_div(size, shape.stride));
    for (int layer = 0; layer < 8; ++layer) {
        const Slices frame{both[layer / 4 * 2], both[layer / 4 * 2 + 1]};
        CHECK(share_near(result, layer, rig.tolerance(),
                         [&](ivec2 p) { return slice_at(rig.stored, frame, layer % 4, p); }) == 1);
    }
}

TEST_CASE("a 1x1 convolution joins one frame of two, a whole tensor and one of half the size") {
    ConvolutionRig rig(GENERATE(from_range(distinct_paths())), {16, 16});
    const Size size{21, 19};
    const Slices pair = rig.random_slices(size, 4);
    const Slices whole = rig.random_slices(size, 1);
    const Slices small = rig.random_slices(ceil_div(size, 2), 1);
    const Slices joined{pair[2], pair[3], whole[0], {size, [&](ivec2 p) { return small[0](p / 2); }}};

    const Tensor result =
        convolve(rig.gpu, rig.weights["layer"],
                 {{rig.upload(pair, 2).frame(1), rig.upload(whole), rig.upload(small).doubled()}});
    for (int slice = 0; slice < 4; ++slice)
        CHECK(share_near(result, slice, rig.tolerance(),
                         [&](ivec2 p) { return slice_at(rig.stored, joined, slice, p); }) == 1);
    CHECK_THROWS_WITH(convolve(rig.gpu, rig.weights["layer"], {{rig.upload(whole)}}),
                      mentions("16 channels, not 4"));
}
