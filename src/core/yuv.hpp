// What YUV's stored levels mean, on the CPU and the GPU alike.
#pragma once

#include "core/arithmetic.hpp"

#include <parallax/frame.hpp>

#include <tuple>

namespace parallax {

/// Between stored levels and Y from 0 to 1, with U and V from -0.5 to 0.5; and from those to RGB.
struct YuvLevels {
    YuvLevels(YuvFormat::Matrix matrix, bool full_range, int bits) {
        const auto step = static_cast<float>(1 << (bits - 8));
        black = full_range ? 0 : 16 * step;
        neutral = 128 * step;
        luma_range = full_range ? 256 * step - 1 : 219 * step;
        chroma_range = full_range ? 256 * step - 1 : 224 * step;
        if (matrix == YuvFormat::Matrix::bt709)
            std::tie(red, blue) = std::pair(0.2126F, 0.0722F);
        if (matrix == YuvFormat::Matrix::bt2020)
            std::tie(red, blue) = std::pair(0.2627F, 0.0593F);
        if (matrix == YuvFormat::Matrix::smpte240m)
            std::tie(red, blue) = std::pair(0.212F, 0.087F);
        if (matrix == YuvFormat::Matrix::fcc)
            std::tie(red, blue) = std::pair(0.30F, 0.11F);
    }

    float green() const { return 1 - red - blue; }

    float black, neutral, luma_range, chroma_range;
    /// Their shares of luma.
    float red = 0.299F;
    float blue = 0.114F;
};

/// Of U, and of V. It is 0x0 where there is only Y.
constexpr Size chroma_size(Size size, Size subsampling) {
    if (subsampling == Size())
        return {};
    return {ceil_div(size.width, subsampling.width), ceil_div(size.height, subsampling.height)};
}

/// In all the planes.
constexpr std::size_t yuv_sample_count(Size size, Size subsampling) {
    return size.area() + 2 * chroma_size(size, subsampling).area();
}

} // namespace parallax
