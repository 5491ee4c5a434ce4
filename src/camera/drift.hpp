// The vertical shift that is left between two rectified pictures when a rig has drifted.
#pragma once

#include <array>
#include <optional>
#include <span>

namespace parallax::camera {

/// How far below its row the right picture shows a point: the weights of 1, u, v, u v and v v, where u and v
/// run from -1 to 1 across the picture. Small turns about each axis, and a change of focal length, give just
/// these.
using RowDrift = std::array<double, 5>;

/// From what `match_rows` wrote. Nothing if too few corners agree.
std::optional<RowDrift> fit_row_drift(std::span<const float> row_shifts);

} // namespace parallax::camera
