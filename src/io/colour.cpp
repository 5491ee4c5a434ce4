// Flow and disparity as pictures.
#include <parallax/io.hpp>

#include "core/colour_ramps.hpp"
#include "io/samples.hpp"

#include <numbers>
#include <vector>

namespace parallax::io {
namespace {

/// `position` runs from 0 at the first stop to 1 at the last.
Rgb ramp(std::span<const Rgb> stops, float position) {
    const float at = (position > 0 ? std::min(position, 1.0f) : 0) * static_cast<float>(stops.size() - 1);
    const std::size_t index = std::min(static_cast<std::size_t>(at), stops.size() - 2);
    return mix(stops[index], stops[index + 1], at - static_cast<float>(index));
}

/// Of the known values; 0 if there are none.
float quantile(std::span<const float> values, double share) {
    std::vector<float> known;
    std::ranges::copy_if(values, std::back_inserter(known), is_known);
    if (known.empty())
        return 0;
    const auto nth = known.begin() + std::lround(share * static_cast<double>(known.size() - 1));
    std::nth_element(known.begin(), nth, known.end());
    return *nth;
}

/// Black where the value is unknown, else `colour_of(pixel index)`.
template <class ColourOf>
Image paint(Size size, std::span<const float> values, ColourOf colour_of) {
    Image picture(size, 3, SampleType::u8);
    const std::span samples = picture.samples<std::uint8_t>();
    for (std::size_t i = 0; i < values.size(); ++i)
        if (is_known(values[i]))
            std::ranges::transform(colour_of(i), &samples[3 * i],
                                   [](float level) { return to_byte(level / 255); });
    return picture;
}

} // namespace

Image colour_flow(const Image& flow, std::optional<float> full_motion) {
    require_floats(flow, 2, "flow");
    if (full_motion)
        require_full_motion(*full_motion);
    const std::span vectors = flow.samples<float>();
    std::vector<float> lengths(flow.size().area());
    for (std::size_t i = 0; i < lengths.size(); ++i)
        lengths[i] = std::hypot(vectors[2 * i], vectors[2 * i + 1]);
    // The floor keeps the noise of a still scene pale.
    const float full = full_motion ? *full_motion : std::max(quantile(lengths, 0.99), 0.5f);

    return paint(flow.size(), lengths, [&](std::size_t i) {
        // Adding 0 turns -0 into 0, so that both are on one side of the wheel's seam.
        const float angle = std::atan2(-(vectors[2 * i + 1] + 0.0f), -vectors[2 * i]);
        const Rgb pure = ramp(middlebury_wheel, 0.5f + 0.5f * angle / std::numbers::pi_v<float>);
        return mix({255, 255, 255}, pure, std::min(lengths[i] / full, 1.0f));
    });
}

Image colour_disparity(const Image& disparity, std::optional<ColourRange> range, ColourMap map) {
    require_floats(disparity, 1, "disparity");
    if (range)
        require_rising(*range);
    const std::span values = disparity.samples<float>();
    const ColourRange ends = range ? *range : ColourRange{quantile(values, 0.005), quantile(values, 0.995)};
    const std::span stops = stops_of(map);
    return paint(disparity.size(), values, [&](std::size_t i) {
        return ramp(stops, ends.high > ends.low ? (values[i] - ends.low) / (ends.high - ends.low) : 0.5f);
    });
}

} // namespace parallax::io
