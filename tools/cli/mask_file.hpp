// Masks in files, and resizing what holds one.
#pragma once

#include "cli/arguments.hpp"

#include <parallax/image.hpp>

namespace parallax::tools {

/// 8-bit grey: black where the picture is black, transparent or NaN, and white elsewhere. Refuses one that
/// leaves out everything.
Image read_mask(const File& file);
/// If it leaves out nothing, or its file has further frames.
void warn_of_mask(const File& file, const Image& mask);

/// A pixel is inside if most of what it covers is, so that the outline stays in its place.
Image resample_mask(const Image& mask, Size size);

/// As `resample`, but any alpha is taken to be a mask.
Image resample_frame(const Image& frame, Size size);

} // namespace parallax::tools
