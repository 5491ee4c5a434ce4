// The sparse match in two dimensions that tells whether a pair's rows line up. The engine runs it on the GPU;
// `measure_row_alignment`, which has no context, runs it on the CPU.
#pragma once

#include "gpu/dispatcher.hpp"
#include "imaging/input.hpp"

#include <parallax/camera.hpp>

#include <algorithm>

namespace parallax::camera {

/// Of the windows that are correlated.
inline constexpr int match_radius = 4;
inline constexpr float least_correlation = 0.85F;
/// Of the correlation across rows. A window on an upright edge or slat has less, and matches any row.
inline constexpr float least_curvature = 0.01F;
/// In a repeating pattern many rows match, so at the coarsest level one far from the corner's own must
/// correlate better by this much.
inline constexpr float other_row_handicap = 0.04F;
/// One corner of each is followed.
inline constexpr Size match_cells{16, 12};
inline constexpr int widest_coarsest_level = 200;

inline bool has_coarser_level(Size level) {
    return level.width > widest_coarsest_level && level.height > 6 * (2 * match_radius + 1);
}

/// How far the coarsest level searches.
inline glm::ivec2 match_reach(Size coarsest) {
    return {std::min(coarsest.width / 4, widest_coarsest_level), std::clamp(coarsest.height / 12, 4, 16)};
}

/// Writes a float for each cell: the vertical shift of its corner, or `unknown`.
void match_rows(gpu::Dispatcher& gpu, const imaging::Input& left, const imaging::Input& right,
                const gl::BufferRef& row_shifts);

RowAlignment summarise_row_shifts(std::span<const float> row_shifts);

} // namespace parallax::camera
