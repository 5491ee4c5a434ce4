#pragma once

#include <parallax/image.hpp>

namespace parallax::tools {

/// The picture at `size` and 8 bits, by cubic convolution as OpenCV's INTER_CUBIC does it.
Image resize_to_8_bits(const Image& picture, Size size);

/// With its own samples and channels. Each pixel is a mean under a triangle as wide as two of the larger
/// pixels, so that shrinking leaves no false detail.
Image resample(const Image& picture, Size size);

} // namespace parallax::tools
