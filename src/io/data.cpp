// Reading flow, disparity and confidence.
#include <parallax/io.hpp>

#include "io/codecs.hpp"
#include "io/file.hpp"
#include "io/kitti.hpp"
#include "io/samples.hpp"

namespace parallax::io {
namespace {

/// Middlebury's rule, applied to every float format.
constexpr float largest_known = 1e9f;

/// The first `channels` of a float image. A pixel is unknown as a whole if any of them is.
Image known_values(const Image& stored, int channels) {
    Image result(stored.size(), channels, SampleType::f32);
    const std::span source = stored.samples<float>();
    const std::span target = result.samples<float>();
    for (std::size_t i = 0; i < stored.size().area(); ++i) {
        const std::span pixel = source.subspan(i * stored.channels(), channels);
        const bool known =
            std::ranges::all_of(pixel, [](float value) { return std::abs(value) <= largest_known; });
        for (int channel = 0; channel < channels; ++channel)
            target[i * channels + channel] = known ? pixel[channel] : unknown;
    }
    return result;
}

/// Grey is often saved with a palette or as RGB.
bool is_grey(const Image& picture) {
    if (picture.channels() != 3)
        return picture.channels() == 1;
    return with_samples(picture, [](auto samples) {
        for (std::size_t i = 0; i < samples.size(); i += 3)
            if (samples[i] != samples[i + 1] || samples[i] != samples[i + 2])
                return false;
        return true;
    });
}

} // namespace

Data read_data(const std::filesystem::path& path, std::optional<float> scale) {
    require_scale(scale.value_or(default_disparity_scale));
    const Image stored =
        decode_file(path, Purpose::data, "flow or disparity (.flo, .npy, PFM, OpenEXR or 16-bit PNG)").image;
    if (stored.type() == SampleType::f32)
        return {known_values(stored, std::min(stored.channels(), 2))};
    if (stored.type() == SampleType::u16 && stored.channels() == 3)
        if (std::optional<Image> flow = dequantise_flow(stored))
            return {std::move(*flow)};
    if (!is_grey(stored))
        fail_file(path, stored.type() == SampleType::u8 ? "an 8-bit" : "a 16-bit",
                  " colour picture, not flow or disparity at any scale");
    if (stored.type() == SampleType::u8 && !scale)
        fail_file(path, "an 8-bit picture is read as disparity only if its scale is given");
    return {dequantise_disparity(stored, scale.value_or(default_disparity_scale)), true};
}

Image read_flow(const std::filesystem::path& path) {
    // With a scale, an 8-bit picture is refused for the right reason.
    Image flow = read_data(path, 1.0f).values;
    if (flow.channels() != 2)
        fail_file(path, "has one channel, so it is not flow");
    return flow;
}

Image read_disparity(const std::filesystem::path& path, std::optional<float> scale) {
    Image disparity = read_data(path, scale).values;
    if (disparity.channels() != 1)
        fail_file(path, "holds flow, not disparity");
    return disparity;
}

Image read_confidence(const std::filesystem::path& path) {
    const Image stored = read_picture(path);
    if (!is_grey(stored))
        fail_file(path, "a colour picture, where a grey one is needed");
    Image confidence(stored.size(), 1, SampleType::f32);
    const std::span values = confidence.samples<float>();
    with_samples(stored, [&](auto samples) {
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = samples[i * stored.channels()] / nominal_white(stored.type());
    });
    return confidence;
}

} // namespace parallax::io
