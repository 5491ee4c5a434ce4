// Reading an image whatever its sample type.
#pragma once

#include <parallax/image.hpp>

namespace parallax::tools {

inline float white_of(SampleType type) {
    return type == SampleType::u8 ? 255 : type == SampleType::u16 ? 65535 : 1;
}

/// In the image's own units.
inline float sample_of(const Image& image, int x, int y, int channel) {
    if (image.type() == SampleType::f32)
        return image.at<float>(x, y, channel);
    return image.type() == SampleType::u8 ? image.at<std::uint8_t>(x, y, channel)
                                          : image.at<std::uint16_t>(x, y, channel);
}

} // namespace parallax::tools
