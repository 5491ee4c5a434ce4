#include "camera/drift.hpp"

#include "camera/least_squares.hpp"
#include "camera/row_match.hpp"

namespace parallax::camera {
namespace {

constexpr int enough_corners = 20;
// In pixels, for each round: a corner this far from the last fit has no weight.
constexpr std::array tolerances{8.0, 4.0, 2.0, 1.0, 0.7, 0.7};
// Keeps corners that are all in one place from tilting the rest of the picture.
constexpr double damping = 0.2;

struct Corner {
    RowDrift terms;
    double shift;
};

/// Each is taken to be in the middle of its cell.
std::vector<Corner> corners_of(std::span<const float> row_shifts) {
    std::vector<Corner> corners;
    for (int row = 0; row < match_cells.height; ++row)
        for (int column = 0; column < match_cells.width; ++column) {
            const double u = (2.0 * column + 1) / match_cells.width - 1;
            const double v = (2.0 * row + 1) / match_cells.height - 1;
            if (const float shift = row_shifts[row * match_cells.width + column]; is_known(shift))
                corners.push_back({{1, u, v, u * v, v * v}, shift});
        }
    return corners;
}

} // namespace

std::optional<RowDrift> fit_row_drift(std::span<const float> row_shifts) {
    std::vector<Corner> corners = corners_of(row_shifts);
    if (corners.empty())
        return std::nullopt;
    std::ranges::sort(corners, {}, &Corner::shift);
    const double median = corners[corners.size() / 2].shift;
    RowDrift drift{median};
    int agreeing = 0;
    for (const double tolerance : tolerances) {
        LeastSquares<5> fit(damping);
        agreeing = 0;
        for (const auto& [terms, shift] : corners) {
            // Tukey's biweight.
            const double error = (shift - dot(drift, terms)) / tolerance;
            const double closeness = std::max(1 - error * error, 0.0);
            fit.add(terms, shift - median, closeness * closeness);
            agreeing += closeness > 0 ? 1 : 0;
        }
        drift = fit.solve();
        drift[0] += median;
    }
    return agreeing >= enough_corners ? std::optional(drift) : std::nullopt;
}

} // namespace parallax::camera
