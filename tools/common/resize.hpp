#pragma once

#include <parallax/image.hpp>

namespace parallax::tools {

/// The picture at `size` and 8 bits, by cubic convolution as OpenCV's INTER_CUBIC does it.
Image resize_to_8_bits(const Image& picture, Size size);

} // namespace parallax::tools
