#include "stereo/refinement.hpp"
#include "stereo/rig.hpp"
#include "stereo/scenes.hpp"
#include "support/catch.hpp"

#include <random>

using namespace parallax;
using namespace parallax::test;

namespace {

constexpr Size size{101, 53};
constexpr std::array<glm::ivec2, 4> neighbours{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};

/// Whole disparities from 0 to `steps - 1` times `step`, with a share of holes.
Image random_map(Size extent, int steps, float step, double holes, int seed = 1) {
    std::mt19937 random(seed);
    return map_of(extent, [&](int, int) {
        const float value = step * static_cast<float>(random() % steps);
        return static_cast<double>(random() % 1000) < 1000 * holes ? unknown : value;
    });
}

float value_at(const Image& map, int x, int y) {
    return inside(x, y, map.size()) ? map.at<float>(x, y) : unknown;
}

Image refined(const Refinement& refinement, const Image& map, const Image& picture,
              const Image* right = nullptr) {
    StereoOptions options;
    options.range.count = 20;
    options.refinement = refinement;
    Image result = StereoPipeline(device(), options).refine(map, picture, right);
    CHECK(result == StereoPipeline(device(Path::core), options).refine(map, picture, right));
    return result;
}

/// Only the points that are bright in `counted` count towards an area.
Image without_speckles(const SpeckleRemoval& removal, const Image& map, const Image& counted) {
    Image result = map;
    std::vector<bool> seen(map.size().area());
    for (int start = 0; start < static_cast<int>(seen.size()); ++start) {
        if (seen[start])
            continue;
        seen[start] = true;
        std::vector<glm::ivec2> island{{start % map.width(), start / map.width()}};
        for (std::size_t i = 0; i < island.size(); ++i)
            for (const glm::ivec2 offset : neighbours) {
                const glm::ivec2 next = island[i] + offset;
                const float step = value_at(map, next.x, next.y) - value_at(map, island[i].x, island[i].y);
                if (std::abs(step) <= removal.tolerance && !seen[next.y * map.width() + next.x]) {
                    seen[next.y * map.width() + next.x] = true;
                    island.push_back(next);
                }
            }
        if (std::ranges::count_if(island, [&](glm::ivec2 point) {
                return level_at(counted, point.x, point.y, 0) > 127;
            }) <= removal.area)
            for (const glm::ivec2 point : island)
                result.at<float>(point.x, point.y) = unknown;
    }
    return result;
}

Image filled_along(glm::ivec2 axis, const Image& map) {
    const auto nearest = [&](glm::ivec2 point, glm::ivec2 step) {
        while (inside(point.x, point.y, map.size()) && !is_known(map.at<float>(point.x, point.y)))
            point += step;
        return value_at(map, point.x, point.y);
    };
    return map_of(map.size(), [&](int x, int y) {
        return std::min(nearest({x, y}, axis), nearest({x, y}, -axis));
    });
}

/// Of whole disparities, which are never averaged. `offsets` are the samples along each axis.
float weighted_median(const Image& map, const Image& guide, int x, int y, const std::array<int, 3>& colour,
                      const std::vector<int>& offsets, double sigma) {
    if (!is_known(map.at<float>(x, y)))
        return unknown;
    std::vector<std::pair<float, double>> samples;
    double total = 0;
    for (const int dy : offsets)
        for (const int dx : offsets) {
            const float value = map.at<float>(std::clamp(x + dx, 0, map.width() - 1),
                                              std::clamp(y + dy, 0, map.height() - 1));
            double difference = 0;
            for (int channel = 0; channel < 3; ++channel)
                difference += std::abs(level_at(guide, x + dx, y + dy, channel) - colour[channel]) / 3.0;
            if (is_known(value))
                total += samples.emplace_back(value, std::exp(-difference / sigma)).second;
        }
    std::ranges::sort(samples);
    double below = 0;
    return std::ranges::find_if(samples,
                                [&](const auto& sample) { return (below += sample.second) >= total / 2; })
        ->first;
}

std::array<int, 3> colour_at(const Image& picture, int x, int y) {
    return {level_at(picture, x, y, 0), level_at(picture, x, y, 1), level_at(picture, x, y, 2)};
}

float best_candidate(const DisparityBilateralFilter& filter, int count, const Image& map,
                     const Image& picture, int x, int y) {
    const float own = map.at<float>(x, y);
    std::vector<float> candidates{own};
    for (const glm::ivec2 offset : neighbours)
        if (const float value = value_at(map, x + offset.x, y + offset.y); is_known(value))
            candidates.push_back(value);
    const float edge = std::max(1.0F, filter.edge_share * static_cast<float>(count));
    if (!is_known(own) ||
        std::ranges::none_of(candidates, [&](float value) { return std::abs(value - own) >= edge; }))
        return own;
    const int radius = filter.window / 2;
    return std::ranges::min(candidates, {}, [&](float candidate) {
        double cost = 0;
        for (int dy = -radius; dy <= radius; ++dy)
            for (int dx = -radius; dx <= radius; ++dx)
                if (const float value = value_at(map, x + dx, y + dy); is_known(value))
                    cost +=
                        std::exp(
                            -std::pow(colour_step(picture, x, y, x + dx, y + dy) / filter.colour_sigma, 2) /
                                2 -
                            std::hypot(dx, dy) / (radius + 1)) *
                        std::min(std::abs(candidate - value), filter.limit_share * static_cast<float>(count));
        return cost;
    });
}

} // namespace

TEST_CASE("the consistency check keeps what the right map agrees with") {
    const Image left = random_map(size, 16, 0.25F, 0.1, 1);
    const Image right = random_map(size, 16, 0.25F, 0.1, 2);
    const Image expected = map_of(size, [&](int x, int y) {
        const float own = left.at<float>(x, y);
        return is_known(own) &&
                       std::abs(value_at(right, x - static_cast<int>(std::ceil(own - 0.5F)), y) - own) <= 1.5F
                   ? own
                   : unknown;
    });
    CHECK(refined({.consistency = ConsistencyCheck{1.5F}}, left, noise_picture(size, 1, 1), &right) ==
          expected);
}

TEST_CASE("speckle removal equals a flood fill") {
    // Near the density at which islands join up, they wind across many tiles.
    const Image map = random_map({203, 101}, 3, 1, GENERATE(0.05, 0.25, 0.35));
    const SpeckleRemoval removal =
        GENERATE(SpeckleRemoval{3, 0}, SpeckleRemoval{40, 1}, SpeckleRemoval{900, 1});
    CHECK(refined({.speckle = removal}, map, noise_picture(map.size(), 1, 1)) ==
          without_speckles(removal, map, noise_picture(map.size(), 1, 1, 255)));

    Rig rig(Path::fastest);
    const Image correlations = noise_picture(map.size(), 1, 1);
    const auto target = rig.gpu.texture(GL_R32F, map.size());
    stereo::remove_speckles(rig.gpu, removal, {rig.picture(map), target}, 1, rig.picture(correlations), 0.5F);
    CHECK(rig.download(target) == without_speckles(removal, map, correlations));
}

TEST_CASE("holes take the farther neighbour, and empty rows the farther row") {
    const auto [extent, holes] =
        GENERATE(table<Size, double>({{size, 0.6}, {{33, 41}, 0.98}, {{4099, 7}, 0.999}}));
    const Image map = random_map(extent, 50, -0.5F, holes);
    const Image result = refined({.fill = OcclusionFill()}, map, noise_picture(extent, 1, 1));
    CHECK(share_within(result, filled_along({0, 1}, filled_along({1, 0}, map)), 0) == 1);
}

TEST_CASE("a map of nothing but NaN is filled with zeros") {
    const Image map = map_of(size, [](int, int) { return std::nanf(""); });
    CHECK(refined({.fill = OcclusionFill()}, map, noise_picture(size, 1, 1)) ==
          Image(size, 1, SampleType::f32));
}

TEST_CASE("the weighted median equals one found by sorting") {
    const auto choice = GENERATE(std::pair<int, std::vector<int>>{3, {-1, 0, 1}},
                                 std::pair<int, std::vector<int>>{13, {-6, -3, 0, 3, 6}});
    const Image map = random_map(size, 30, 1, 0.1);
    const Image picture = noise_picture(size, 3, 1, 100, 160);
    const Image expected = map_of(size, [&](int x, int y) {
        return weighted_median(map, picture, x, y, colour_at(picture, x, y), choice.second, 9);
    });
    // The rest are ties within the precision of a float.
    CHECK(share_within(refined({.median = WeightedMedian{choice.first, 9}}, map, picture), expected, 0) >
          0.999);
}

TEST_CASE("the weighted median averages sub-pixel noise, and bears wild values") {
    Image map = random_map(size, 5, 0.125F, 0);
    map.at<float>(10, 10) = 3e38F;
    map.at<float>(11, 10) = -3e38F;
    const Image result = refined({.median = WeightedMedian{13, 1000}}, map, noise_picture(size, 1, 1));
    CHECK(share_within(result, map_of(size, [](int, int) { return 0.25F; }), 0.2F) == 1);
}

TEST_CASE("enlarging takes the median of the points with a pixel's colour") {
    const Image picture = noise_picture(size, 3, 1, 100, 160);
    const Image map = random_map(ceil_div(size, 2), 30, 1, 0.1);
    Rig rig(Path::fastest);
    const auto small_guide = stereo::make_guide(rig.gpu, rig.picture(picture), 2);
    const Image small_picture = rig.download(small_guide);
    CHECK(share_of(map.size(), [&](int x, int y) {
              int sum = 0;
              for (int i = 0; i < 4; ++i)
                  sum += level_at(picture, 2 * x + i % 2, 2 * y + i / 2, 1);
              return level_at(small_picture, x, y, 1) == (sum + 2) / 4;
          }) == 1);

    const auto large = rig.gpu.texture(GL_R32F, size);
    stereo::enlarge(rig.gpu, {rig.picture(map), large}, small_guide, rig.guide(picture));
    const Image expected = map_of(size, [&](int x, int y) {
        return weighted_median(map, small_picture, x / 2, y / 2, colour_at(picture, x, y), {-1, 0, 1}, 12);
    });
    CHECK(share_within(rig.download(large), expected, 0) > 0.999);
}

TEST_CASE("the disparity bilateral filter picks the best supported candidate") {
    const DisparityBilateralFilter filter{
        .window = 5, .iterations = 2, .colour_sigma = 12, .edge_share = 0.3F};
    const Image map = random_map(size, 20, 0.7F, 0.1);
    const Image picture = noise_picture(size, 3, 1, 100, 130);
    Image expected = map;
    for (int half = 0; half < 2 * filter.iterations; ++half)
        expected = map_of(size, [&](int x, int y) {
            return (x + y) % 2 == half % 2 ? best_candidate(filter, 20, expected, picture, x, y)
                                           : expected.at<float>(x, y);
        });
    CHECK(share_within(map, expected, 0) < 0.8);
    CHECK(share_within(refined({.bilateral = filter}, map, picture), expected, 0) > 0.999);
}
