#include "io/kitti.hpp"

#include "io/samples.hpp"

namespace parallax::io {
namespace {

constexpr float flow_scale = 64;
constexpr float flow_zero = 32768;

bool fits(float steps) {
    return steps >= 0 && steps <= 65535;
}

} // namespace

Quantised quantise_flow(const Image& flow) {
    Quantised result{Image(flow.size(), 3, SampleType::u16)};
    const std::span vectors = flow.samples<float>();
    const std::span stored = result.picture.samples<std::uint16_t>();
    for (std::size_t i = 0; i < flow.size().area(); ++i) {
        const float u = std::rint(vectors[2 * i] * flow_scale) + flow_zero;
        const float v = std::rint(vectors[2 * i + 1] * flow_scale) + flow_zero;
        if (fits(u) && fits(v)) {
            stored[3 * i] = static_cast<std::uint16_t>(u);
            stored[3 * i + 1] = static_cast<std::uint16_t>(v);
            stored[3 * i + 2] = 1;
        } else if (is_known(vectors[2 * i]) && is_known(vectors[2 * i + 1])) {
            ++result.out_of_range;
        }
    }
    return result;
}

Quantised quantise_disparity(const Image& disparity, float scale) {
    Quantised result{Image(disparity.size(), 1, SampleType::u16)};
    const std::span values = disparity.samples<float>();
    const std::span stored = result.picture.samples<std::uint16_t>();
    for (std::size_t i = 0; i < values.size(); ++i) {
        const float steps = std::rint(values[i] * scale);
        // 0 means unknown, so a true 0 takes the smallest step.
        if (fits(steps))
            stored[i] = static_cast<std::uint16_t>(std::max(steps, 1.0f));
        else if (is_known(values[i]))
            ++result.out_of_range;
    }
    return result;
}

std::optional<Image> dequantise_flow(const Image& picture) {
    Image flow(picture.size(), 2, SampleType::f32);
    const std::span stored = picture.samples<std::uint16_t>();
    const std::span vectors = flow.samples<float>();
    for (std::size_t i = 0; i < picture.size().area(); ++i) {
        const std::uint16_t valid = stored[3 * i + 2];
        if (valid > 1 && valid != 65535)
            return std::nullopt;
        for (int axis = 0; axis < 2; ++axis)
            vectors[2 * i + axis] = valid ? (stored[3 * i + axis] - flow_zero) / flow_scale : unknown;
    }
    return flow;
}

Image dequantise_disparity(const Image& picture, float scale) {
    Image disparity(picture.size(), 1, SampleType::f32);
    const std::span values = disparity.samples<float>();
    with_samples(picture, [&](auto stored) {
        for (std::size_t i = 0; i < values.size(); ++i) {
            const float steps = stored[i * picture.channels()];
            values[i] = steps == 0 ? unknown : steps / scale;
        }
    });
    return disparity;
}

void require_scale(float scale) {
    if (!(scale > 0 && is_known(scale)))
        refuse("a disparity scale must be above 0, not ", scale);
}

} // namespace parallax::io
