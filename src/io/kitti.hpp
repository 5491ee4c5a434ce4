// KITTI's encodings of flow and disparity as integer pictures.
#pragma once

#include <parallax/image.hpp>

#include <optional>

namespace parallax::io {

struct Quantised {
    Image picture;
    /// Known values that the encoding cannot hold, which became unknown.
    std::size_t out_of_range = 0;
};

Quantised quantise_flow(const Image& flow);
Quantised quantise_disparity(const Image& disparity, float scale);

/// From 16-bit RGB; nothing if the third channel is not a flag.
std::optional<Image> dequantise_flow(const Image& picture);
/// From the first channel of an 8- or 16-bit picture.
Image dequantise_disparity(const Image& picture, float scale);

void require_scale(float scale);

} // namespace parallax::io
