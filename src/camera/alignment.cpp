// The sparse match of row_match.hpp on the CPU.
#include "camera/row_match.hpp"

#include "core/samples.hpp"

#include <glm/vec2.hpp>

#include <optional>

namespace parallax {
namespace {

using camera::least_correlation;

constexpr int radius = camera::match_radius;
constexpr int side = 2 * radius + 1;
constexpr Size cells = camera::match_cells;

struct Plane {
    Size size;
    std::vector<float> values = std::vector<float>(size.area());

    float at(int x, int y) const { return values[static_cast<std::size_t>(y) * size.width + x]; }
    bool holds_window(glm::ivec2 centre) const {
        return centre.x >= radius && centre.y >= radius && centre.x < size.width - radius &&
               centre.y < size.height - radius;
    }
};

/// Finest first. Green stands in for brightness.
std::vector<Plane> pyramid_of(const Image& picture) {
    std::vector<Plane> levels{{picture.size()}};
    with_samples(picture, [&, channels = picture.channels()](auto samples) {
        for (std::size_t i = 0; i < picture.size().area(); ++i)
            levels[0].values[i] = samples[i * channels + (channels == 1 ? 0 : 1)];
    });
    while (camera::has_coarser_level(levels.back().size)) {
        const Plane& fine = levels.back();
        Plane half{{fine.size.width / 2, fine.size.height / 2}};
        auto value = half.values.begin();
        for (int y = 0; y < 2 * half.size.height; y += 2)
            for (int x = 0; x < 2 * half.size.width; x += 2)
                *value++ =
                    (fine.at(x, y) + fine.at(x + 1, y) + fine.at(x, y + 1) + fine.at(x + 1, y + 1)) / 4;
        levels.push_back(std::move(half));
    }
    return levels;
}

/// The determinant of the structure tensor over its trace: high only where both directions have detail.
float cornerness(const Plane& plane, glm::ivec2 centre) {
    float xx = 0;
    float xy = 0;
    float yy = 0;
    for (int y = centre.y - 1; y <= centre.y + 1; ++y)
        for (int x = centre.x - 1; x <= centre.x + 1; ++x) {
            const float dx = plane.at(x + 1, y) - plane.at(x - 1, y);
            const float dy = plane.at(x, y + 1) - plane.at(x, y - 1);
            xx += dx * dx;
            xy += dx * dy;
            yy += dy * dy;
        }
    return xx + yy > 0 ? (xx * yy - xy * xy) / (xx + yy) : 0;
}

/// The best corner from `low` up to `high`.
std::optional<glm::ivec2> best_corner(const Plane& plane, glm::ivec2 low, glm::ivec2 high) {
    std::optional<glm::ivec2> corner;
    float best = 0;
    for (int y = low.y; y < high.y; ++y)
        for (int x = low.x; x < high.x; ++x)
            if (const float score = plane.holds_window({x, y}) ? cornerness(plane, {x, y}) : 0;
                score > best) {
                best = score;
                corner = {x, y};
            }
    return corner;
}

/// Zero-mean normalised correlation; -1 where a window is flat or leaves its picture.
float correlation(const Plane& left, glm::ivec2 from, const Plane& right, glm::ivec2 to) {
    if (!left.holds_window(from) || !right.holds_window(to))
        return -1;
    struct {
        float a, b, aa, ab, bb;
    } sum{};
    for (int y = -radius; y <= radius; ++y)
        for (int x = -radius; x <= radius; ++x) {
            // Relative to the centres, so that the sums do not cancel.
            const float a = left.at(from.x + x, from.y + y) - left.at(from.x, from.y);
            const float b = right.at(to.x + x, to.y + y) - right.at(to.x, to.y);
            sum = {sum.a + a, sum.b + b, sum.aa + a * a, sum.ab + a * b, sum.bb + b * b};
        }
    constexpr float count = side * side;
    const float spread = (sum.aa - sum.a * sum.a / count) * (sum.bb - sum.b * sum.b / count);
    return spread > 0 ? (sum.ab - sum.a * sum.b / count) / std::sqrt(spread) : -1;
}

struct Match {
    glm::ivec2 shift;
    float score = -1;
};

Match search(const Plane& left, glm::ivec2 point, const Plane& right, glm::ivec2 around, glm::ivec2 reach,
             float other_row_handicap = 0) {
    Match best{around};
    for (int y = around.y - reach.y; y <= around.y + reach.y; ++y)
        for (int x = around.x - reach.x; x <= around.x + reach.x; ++x)
            if (const float score = correlation(left, point, right, point + glm::ivec2(x, y)) -
                                    (std::abs(y) > 1 ? other_row_handicap : 0);
                score > best.score)
                best = {{x, y}, score};
    return best;
}

/// Follows a point of the coarsest level down the pyramids. It must match well at every level.
std::optional<float> vertical_shift(const std::vector<Plane>& left, const std::vector<Plane>& right,
                                    glm::ivec2 point) {
    Match match = search(left.back(), point, right.back(), {0, 0}, camera::match_reach(left.back().size),
                         camera::other_row_handicap);
    for (std::size_t level = left.size() - 1; level-- > 0 && match.score >= least_correlation;) {
        point = best_corner(left[level], 2 * point - 2, 2 * point + 4).value_or(2 * point);
        match = search(left[level], point, right[level], 2 * match.shift, {2, 2});
    }
    if (match.score < least_correlation)
        return std::nullopt;
    const auto score = [&](int row) {
        return search(left[0], point, right[0], match.shift + glm::ivec2(0, row), {1, 0}).score;
    };
    const float above = score(-1);
    const float peak = score(0);
    const float below = score(1);
    const float curvature = 2 * peak - above - below;
    if (std::max(above, below) >= peak || curvature < camera::least_curvature)
        return std::nullopt;
    return static_cast<float>(match.shift.y) + (below - above) / (2 * curvature);
}

} // namespace

RowAlignment measure_row_alignment(const Image& left, const Image& right) {
    require_picture(left, "the left picture");
    require_picture(right, "the right picture");
    if (left.size() != right.size())
        refuse("the two images differ in size: ", left.size(), " and ", right.size());
    const std::vector<Plane> left_levels = pyramid_of(left);
    const std::vector<Plane> right_levels = pyramid_of(right);
    const Plane& coarse = left_levels.back();
    const auto cell_corner = [&](int column, int row) {
        return glm::ivec2(column * coarse.size.width / cells.width, row * coarse.size.height / cells.height);
    };
    std::vector<float> shifts;
    for (int row = 0; row < cells.height; ++row)
        for (int column = 0; column < cells.width; ++column)
            if (const auto point =
                    best_corner(coarse, cell_corner(column, row), cell_corner(column + 1, row + 1)))
                shifts.push_back(vertical_shift(left_levels, right_levels, *point).value_or(unknown));
    return camera::summarise_row_shifts(shifts);
}

} // namespace parallax
