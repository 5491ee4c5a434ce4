#include "common/resize.hpp"

#include "common/samples.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

namespace parallax::tools {
namespace {

struct Tap {
    int position;
    float weight;
};
using Taps = std::array<Tap, 4>;

/// Keys' kernel.
float cubic(float distance) {
    constexpr float a = -0.75f;
    const float d = std::abs(distance);
    return d < 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : a * (((d - 5) * d + 8) * d - 4);
}

std::vector<Taps> taps_along(int from, int to) {
    std::vector<Taps> taps(to);
    for (int i = 0; i < to; ++i) {
        const double centre = (i + 0.5) * from / to - 0.5;
        int position = static_cast<int>(std::floor(centre)) - 1;
        for (Tap& tap : taps[i]) {
            tap = {std::clamp(position, 0, from - 1), cubic(static_cast<float>(centre - position))};
            ++position;
        }
    }
    return taps;
}

template <class T>
Image resize(const Image& picture, Size size) {
    const float white = white_of(picture.type());
    const std::vector<Taps> columns = taps_along(picture.width(), size.width);
    const std::vector<Taps> rows = taps_along(picture.height(), size.height);
    Image result(size, picture.channels(), SampleType::u8);
    auto sample = result.samples<std::uint8_t>().begin();
    for (const Taps& row : rows)
        for (const Taps& column : columns)
            for (int channel = 0; channel < picture.channels(); ++channel) {
                float sum = 0;
                for (const Tap& y : row)
                    for (const Tap& x : column)
                        sum += x.weight * y.weight * picture.at<T>(x.position, y.position, channel);
                *sample++ =
                    static_cast<std::uint8_t>(std::lrint(sum > 0 ? 255 * std::min(sum / white, 1.0f) : 0));
            }
    return result;
}

/// The weights of the pixels from `first` on.
struct Triangle {
    int first = 0;
    std::vector<float> weights;
};

std::vector<Triangle> triangles_along(int from, int to) {
    const double scale = static_cast<double>(from) / to;
    const double radius = std::max(scale, 1.0);
    std::vector<Triangle> triangles(to);
    for (int i = 0; i < to; ++i) {
        const double centre = (i + 0.5) * scale - 0.5;
        auto& [first, weights] = triangles[i];
        first = std::max(static_cast<int>(std::floor(centre - radius)) + 1, 0);
        for (int position = first; position < from && position < centre + radius; ++position)
            weights.push_back(static_cast<float>(radius - std::abs(position - centre)));
        const float sum = std::accumulate(weights.begin(), weights.end(), 0.0F);
        for (float& weight : weights)
            weight /= sum;
    }
    return triangles;
}

template <class T>
Image resample_as(const Image& picture, Size size) {
    const int channels = picture.channels();
    const std::vector<Triangle> columns = triangles_along(picture.width(), size.width);
    std::vector<float> row(static_cast<std::size_t>(picture.width()) * channels);
    Image result(size, channels, picture.type());
    T* target = result.samples<T>().data();
    for (const auto& [top, shares] : triangles_along(picture.height(), size.height)) {
        std::ranges::fill(row, 0.0F);
        const T* source = &picture.samples<T>()[top * row.size()];
        for (const float share : shares)
            for (float& sum : row)
                sum += share * *source++;
        for (const auto& [left, weights] : columns)
            for (int channel = 0; channel < channels; ++channel) {
                float sum = std::is_integral_v<T> ? 0.5F : 0;
                for (std::size_t i = 0; i < weights.size(); ++i)
                    sum += weights[i] * row[(left + i) * channels + channel];
                *target++ = static_cast<T>(sum);
            }
    }
    return result;
}

} // namespace

Image resample(const Image& picture, Size size) {
    if (size == picture.size())
        return picture;
    return picture.type() == SampleType::u8    ? resample_as<std::uint8_t>(picture, size)
           : picture.type() == SampleType::u16 ? resample_as<std::uint16_t>(picture, size)
                                               : resample_as<float>(picture, size);
}

Image resize_to_8_bits(const Image& picture, Size size) {
    if (picture.type() == SampleType::u8)
        return size == picture.size() ? picture : resize<std::uint8_t>(picture, size);
    if (picture.type() == SampleType::u16)
        return resize<std::uint16_t>(picture, size);
    return resize<float>(picture, size);
}

} // namespace parallax::tools
