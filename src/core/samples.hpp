// An image's samples, whatever their type.
#pragma once

#include "core/fail.hpp"

#include <algorithm>

namespace parallax {

/// Calls `function` with a span of the image's samples.
template <class AnyImage, class Function>
auto with_samples(AnyImage& image, Function function) {
    if (image.type() == SampleType::u8)
        return function(image.template samples<std::uint8_t>());
    if (image.type() == SampleType::u16)
        return function(image.template samples<std::uint16_t>());
    return function(image.template samples<float>());
}

inline float nominal_white(SampleType type) {
    return type == SampleType::u8 ? 255.0f : type == SampleType::u16 ? 65535.0f : 1.0f;
}

/// 0 to 1 as 0 to 255; anything else is clamped, and NaN is 0.
inline std::uint8_t to_byte(float value) {
    return static_cast<std::uint8_t>(std::lrint(value > 0 ? 255 * std::min(value, 1.0f) : 0));
}

inline void require_floats(const Image& image, int channels, std::string_view name) {
    if (image.channels() != channels || image.type() != SampleType::f32)
        refuse(name, " must be a float image of ", channels, channels == 1 ? " channel" : " channels");
}

inline void require_picture(const Image& image, std::string_view name) {
    if (image.empty() || image.channels() == 2)
        refuse(name, " must be grey, RGB or RGBA");
}

/// RGB from RGBA; anything else as it is.
inline Image without_alpha(Image picture) {
    if (picture.channels() != 4)
        return picture;
    Image rgb(picture.size(), 3, picture.type());
    with_samples(rgb, [&]<class T>(std::span<T> target) {
        const T* source = picture.samples<T>().data();
        for (std::size_t i = 0; i < target.size(); i += 3, source += 4)
            std::copy_n(source, 3, &target[i]);
    });
    return rgb;
}

} // namespace parallax
