// The parts of a calibration that several layouts share, each checked and refused with its line.
#pragma once

#include "io/calibration/entries.hpp"

#include <glm/mat4x4.hpp>

namespace parallax::io {

/// From a rectified camera's 3x3 matrix, or the left part of its 3x4 projection.
Pinhole pinhole_of(const Entry& entry, std::size_t columns = 3);
/// From a matrix or a Rodrigues vector.
Rotation rotation_of(const Entry& entry);
/// From a 4x4 matrix.
glm::dmat4 transform_of(const Entry& entry);

/// `model` may be null. Refuses one that is not what was `asked` for.
std::optional<LensModel> lens_of(const Entry* model, std::optional<LensModel> asked);
/// From a 3x3 matrix.
Camera camera_of(const Entry& matrix, const Entry& distortion, std::optional<LensModel> lens);
/// From Kalibr's list of fx, fy, cx and cy.
Camera listed_camera_of(const Entry& intrinsics, const Entry& distortion, std::optional<LensModel> lens);

/// From a width and a height in one entry.
Size size_of(const Entry& entry);
/// Empty if the file has none.
Size stated_size(const Entries& file);

} // namespace parallax::io
