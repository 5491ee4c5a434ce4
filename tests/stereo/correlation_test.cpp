#include "stereo/correlation.hpp"
#include "stereo/rig.hpp"
#include "stereo/scenes.hpp"
#include "support/catch.hpp"

#include <glm/vec3.hpp>

#include <random>

using namespace parallax;
using namespace parallax::test;

namespace {

/// Of a grey float picture, in levels. Pixel centres are at halves.
double sample(const Image& picture, double x, double y) {
    const auto at = [&](double column, double row) -> double {
        return picture.at<float>(std::clamp(static_cast<int>(column), 0, picture.width() - 1),
                                 std::clamp(static_cast<int>(row), 0, picture.height() - 1));
    };
    const double left = std::floor(x - 0.5);
    const double top = std::floor(y - 0.5);
    const auto along = [&](double row) {
        return std::lerp(at(left, row), at(left + 1, row), x - 0.5 - left);
    };
    return 255 * std::lerp(along(top), along(top + 1), y - 0.5 - top);
}

struct Correlated {
    float disparity = unknown;
    float correlation = 0;
};

Correlated correlate_at(const Image& left, const Image& right, const Image& map, int stride, int x, int y) {
    const float own = map.at<float>(x, y);
    if (!is_known(own))
        return {};
    std::vector<glm::dvec2> terms;
    glm::dvec2 mean(0);
    double product = 0;
    double energy = 0;
    for (int row = y - 2; row <= y + 2; ++row)
        for (int column = x - 2; column <= x + 2; ++column) {
            if (!inside(column, row, map.size()) || std::abs(map.at<float>(column, row) - own) > 1.5F)
                continue;
            const double disparity = map.at<float>(column, row);
            const auto from = [&](int dx) {
                return sample(left, (column + 0.5) * stride + dx, (row + 0.5) * stride);
            };
            const auto to = [&](int dx) {
                return sample(right, (column + 0.5) * stride - disparity + dx, (row + 0.5) * stride);
            };
            const glm::dvec2 gradients((from(1) - from(-1)) / 2, (to(1) - to(-1)) / 2);
            const double gradient = (gradients.x + gradients.y) / 2;
            mean += terms.emplace_back(gradient,
                                       to(0) - from(0) + (stride == 1 ? gradient * (disparity - own) : 0));
            product += gradients.x * gradients.y;
            energy += gradients.x * gradients.x + gradients.y * gradients.y;
        }
    mean /= static_cast<double>(terms.size());
    glm::dvec3 moments(20, 0, 0);
    for (const glm::dvec2 term : terms) {
        const glm::dvec2 centred = term - mean;
        moments += glm::dvec3(centred.x * centred.x, centred.x * centred.y, centred.y * centred.y);
    }
    const double residual = moments.z - moments.y * moments.y / moments.x;
    const double shift = std::clamp(moments.y / (moments.x + 6 * residual), -0.3, 0.3);
    return {static_cast<float>(std::min(own + shift, 4.0)),
            static_cast<float>(std::max(2 * product / (energy + 0.5), 0.0))};
}

float smoothed_at(const Image& map, const Image& correlations, const Image& guide, int x, int y) {
    const auto read = [&](const Image& image, int dx, int dy) -> double {
        return image.at<float>(std::clamp(x + dx, 0, map.width() - 1),
                               std::clamp(y + dy, 0, map.height() - 1));
    };
    const double own = read(map, 0, 0);
    const double correlation = read(correlations, 0, 0);
    if (!is_known(map.at<float>(x, y)) || correlation >= 0.75)
        return map.at<float>(x, y);
    double sum = 0;
    double total = 1e-3 + 1.5 * correlation / (0.75 - correlation);
    for (const int dy : {-11, -6, 0, 6, 11})
        for (const int dx : {-11, -6, 0, 6, 11}) {
            const double mean = (read(map, dx, dy) + read(map, -dx, -dy)) / 2 - own;
            if ((dx == 0 && dy == 0) || std::abs(mean) >= 2.6 ||
                std::abs(read(map, dx, dy) - read(map, -dx, -dy)) >= 2.6)
                continue;
            const int steps =
                colour_step(guide, x, y, x + dx, y + dy) + colour_step(guide, x, y, x - dx, y - dy);
            // Each pair is met twice.
            const double weight = (0.1 + read(correlations, dx, dy) + read(correlations, -dx, -dy)) *
                                  std::exp2(-15 * 3 * steps / 255.0) / 2;
            sum += weight * mean;
            total += weight;
        }
    return static_cast<float>(own + sum / total);
}

/// Multiples of 1/8 from `low` to `high`, which a sampler's weights hold exactly, with a tenth of holes.
Image random_map(Size size, int low, int high) {
    std::mt19937 random(1);
    return map_of(size, [&](int, int) {
        const auto eighths = static_cast<int>(random() % (8 * (high - low) + 1));
        return random() % 10 == 0 ? unknown : static_cast<float>(low) + static_cast<float>(eighths) / 8;
    });
}

} // namespace

TEST_CASE("correlating equals a damped Lucas-Kanade step on a point's surface") {
    const int stride = GENERATE(1, 2);
    constexpr Size size{77, 23};
    const StereoScene scene = wall(size, 3);
    const auto grey = [&](const Image& view) {
        return map_of(size, [&](int x, int y) { return static_cast<float>(level_at(view, x, y, 0)) / 255; });
    };
    const Image left = grey(scene.left);
    const Image right = grey(scene.right);
    const Image map = random_map(ceil_div(size, stride), 2, 4);
    const auto expected = [&](float Correlated::*member) {
        return map_of(map.size(),
                      [&](int x, int y) { return correlate_at(left, right, map, stride, x, y).*member; });
    };
    StereoOptions options;
    options.range = {0, 5};

    Rig rig(Path::fastest);
    const auto target = rig.gpu.texture(GL_R32F, map.size());
    const auto correlations = rig.gpu.texture(GL_R8, map.size());
    const auto run = [&] {
        stereo::correlate(rig.gpu, options, {rig.picture(map), target},
                          {rig.picture(left), rig.picture(right)}, stride, correlations);
        return rig.download(target);
    };
    CHECK(share_within(run(), expected(&Correlated::disparity), 2e-3F) == 1);
    const Image levels = rig.download(correlations);
    const Image found =
        map_of(map.size(), [&](int x, int y) { return static_cast<float>(level_at(levels, x, y, 0)) / 255; });
    CHECK(share_within(found, expected(&Correlated::correlation), 0.005F) == 1);
    options.selection.subpixel = false;
    CHECK(run() == map);
}

TEST_CASE("weak matches are averaged with opposite pairs of their surface") {
    constexpr Size size{53, 37};
    const Image map = random_map(size, 0, 5);
    const Image guide = noise_picture(size, 1, 1, 100, 110);
    const Image levels = noise_picture(size, 1, 2);
    const Image correlations =
        map_of(size, [&](int x, int y) { return static_cast<float>(level_at(levels, x, y, 0)) / 255; });
    Rig rig(Path::fastest);
    const auto target = rig.gpu.texture(GL_R32F, size);
    stereo::smooth_weak_matches(rig.gpu, {rig.picture(map), target}, rig.picture(levels), rig.guide(guide),
                                2);
    const Image expected =
        map_of(size, [&](int x, int y) { return smoothed_at(map, correlations, guide, x, y); });
    CHECK(share_within(map, expected, 0.01F) < 0.5);
    CHECK(share_within(rig.download(target), expected, 1e-3F) == 1);
}
