#include "stereo/rig.hpp"
#include "stereo/scenes.hpp"
#include "support/catch.hpp"

using namespace parallax;
using namespace parallax::test;

namespace {

/// A pixel of one image, and its surroundings.
struct Spot {
    const Image& picture;
    int x;
    int y;

    double level(int channel) const { return level_at(picture, x, y, channel); }
    double luma(int dx = 0, int dy = 0) const {
        const auto at = [&](int channel) { return level_at(picture, x + dx, y + dy, channel); };
        return std::round(256 * (0.299 * at(0) + 0.587 * at(1) + 0.114 * at(2))) / 256;
    }
    double gradient() const { return (luma(1) - luma(-1)) / 2; }
    double blurred(int dx, int dy) const { return luma(dx - 1, dy) + 2 * luma(dx, dy) + luma(dx + 1, dy); }
    /// How far a luma is outside the values within half a pixel.
    double gap_to(double other) const {
        const auto [low, high] = std::minmax({luma(), (luma() + luma(-1)) / 2, (luma() + luma(1)) / 2});
        return std::max({0.0, other - high, low - other});
    }
};

double truncated(double difference, double limit) {
    return std::min(std::abs(difference) / limit, 1.0);
}

double reference(const ColourCost& cost, const Spot& left, const Spot& right) {
    double sum = 0;
    for (int channel = 0; channel < 3; ++channel)
        sum += std::abs(left.level(channel) - right.level(channel));
    return truncated(sum / 3, cost.limit);
}

double reference(const ColourGradientCost& cost, const Spot& left, const Spot& right) {
    return std::lerp(reference(ColourCost{cost.colour_limit}, left, right),
                     truncated(left.gradient() - right.gradient(), cost.gradient_limit), cost.gradient_share);
}

double reference(const BirchfieldTomasiCost& cost, const Spot& left, const Spot& right) {
    return truncated(std::min(left.gap_to(right.luma()), right.gap_to(left.luma())), cost.limit);
}

double reference(const CensusCost& cost, const Spot& left, const Spot& right) {
    double differing = 0;
    for (int dy = -cost.window.height / 2; dy <= cost.window.height / 2; ++dy)
        for (int dx = -cost.window.width / 2; dx <= cost.window.width / 2; ++dx)
            differing +=
                (left.blurred(dx, dy) < left.blurred(0, 0)) != (right.blurred(dx, dy) < right.blurred(0, 0));
    return differing / static_cast<double>(cost.window.area() - 1);
}

double reference(const CensusColourCost& cost, const Spot& left, const Spot& right) {
    return std::lerp(reference(cost.colour, left, right), reference(cost.census, left, right),
                     cost.census_share);
}

struct NoisePair {
    NoisePair(Size size, int channels)
        : left(noise_picture(size, channels, 1, 40, 70)), right(noise_picture(size, channels, 2, 40, 70)) {}

    /// Of a pixel and a disparity. Beyond the right image it is `outside`, or with `capped` at most that.
    double cost(const Cost& choice, glm::ivec2 pixel, int disparity, double outside, bool capped) const {
        const int last = left.width() - 1;
        if (pixel.x > last)
            return outside;
        const Spot from{left, pixel.x, pixel.y};
        const Spot to{right, std::clamp(pixel.x - disparity, 0, last), pixel.y};
        const double value = std::visit([&](const auto& kind) { return reference(kind, from, to); }, choice);
        return to.x == pixel.x - disparity ? value : capped ? std::min(value, outside) : outside;
    }

    stereo::Features features(Rig& rig, const VolumeMatcher& matcher,
                              const stereo::VolumeShape& shape) const {
        return {rig.gpu, matcher, {rig.picture(left), rig.picture(right)}, shape};
    }

    Image left;
    Image right;
};

void check_costs(const VolumeMatcher& matcher, int channels, Size size, const stereo::Area& area,
                 DisparityRange range) {
    const stereo::VolumeShape shape = stereo::shape_for(matcher, area, range);
    const Shortlists lists = shape.is_narrowed() ? random_shortlists(shape) : Shortlists();
    const int stride = matcher.stride;
    const int pooled = matcher.diagonal_pooling ? 2 : stride * stride;
    const bool capped = std::holds_alternative<SemiGlobalMatching>(matcher.optimiser);
    const NoisePair pair(size, channels);
    Cells expected(shape.size, range.count);
    expected.for_each([&](int x, int y, int d, double& cell) {
        for (int i = 0; i < stride * stride; i += matcher.diagonal_pooling ? 3 : 1) {
            const glm::ivec2 pixel =
                (area.origin + glm::ivec2(x, y)) * stride + glm::ivec2(i % stride, i / stride);
            cell += stereo::full_unit *
                    pair.cost(matcher.cost, pixel, range.minimum + d, stereo::neutral_cost, capped) / pooled;
        }
    });

    for (const Path path : distinct_paths()) {
        Rig rig(path);
        const stereo::Volume volume = stereo::compute_costs(rig.gpu, pair.features(rig, matcher, shape),
                                                            shape, stereo::full_unit, rig.upload(lists));
        // Features are half floats.
        CHECK(largest_difference(Rig::download(volume, 0, lists), narrowed(expected, shape, lists)) < 2);
    }
}

VolumeMatcher narrowing_matcher(int stride) {
    return {.cost = CensusCost{{3, 3}},
            .optimiser = SemiGlobalMatching{.search = SemiGlobalMatching::Search::automatic},
            .stride = stride};
}

} // namespace

TEST_CASE("each cost matches its definition") {
    const auto [cost, channels] = GENERATE(
        std::pair<Cost, int>{ColourCost{15}, 3}, std::pair<Cost, int>{ColourGradientCost{12, 6, 0.6F}, 3},
        std::pair<Cost, int>{BirchfieldTomasiCost{12}, 3}, std::pair<Cost, int>{CensusCost{{5, 13}}, 1},
        std::pair<Cost, int>{CensusColourCost{{{5, 3}}, {20, 4, 0.5F}, 0.6F}, 1});
    CAPTURE(cost.index());
    check_costs({cost}, channels, {67, 19}, {.size = {67, 19}}, {-5, 21});
}

TEST_CASE("costs are right in a tile, over many disparities, and pooled") {
    check_costs({ColourCost()}, 3, {301, 9}, {{133, 4}, {151, 3}}, {7, 250});
    check_costs({.cost = CensusCost{{3, 3}}, .stride = 2}, 1, {75, 21}, {.size = {38, 11}}, {-3, 37});
    check_costs({.cost = CensusCost{{3, 3}}, .stride = 2, .diagonal_pooling = true}, 1, {75, 21},
                {{9, 5}, {29, 6}}, {0, 37});
}

TEST_CASE("a narrowed volume has the costs of its shortlists") {
    check_costs(narrowing_matcher(1), 1, {75, 21}, {{13, 2}, {62, 19}}, {-9, 53});
    check_costs(narrowing_matcher(2), 1, {75, 21}, {.size = {38, 11}}, {3, 70});
}

TEST_CASE("a coarse cell is the least cost of its run, at one pixel of its block") {
    const VolumeMatcher matcher = narrowing_matcher(2);
    const DisparityRange range = GENERATE(DisparityRange{-9, 53}, DisparityRange{0, 250});
    const stereo::VolumeShape fine = stereo::shape_for(matcher, {{5, 3}, {141, 7}}, range);
    const stereo::VolumeShape shape = stereo::coarse_shape(fine);
    const NoisePair pair({291, 21}, 1);
    Cells expected(shape.size, shape.range.count);
    expected.for_each([&](int x, int y, int run, double& cell) {
        const glm::ivec2 pixel = 2 * fine.origin + 4 * glm::ivec2(x, y) + 1;
        cell = absent;
        for (int k = 0; k < 4; ++k)
            cell = std::min(cell, stereo::optimiser_unit * pair.cost(matcher.cost, pixel,
                                                                     range.minimum + 4 * run + k,
                                                                     stereo::coarse_neutral_cost, false));
    });
    Rig rig(Path::fastest);
    const stereo::Volume volume =
        stereo::compute_coarse_costs(rig.gpu, pair.features(rig, matcher, fine), shape);
    CHECK(largest_difference(Rig::download(volume), expected) < 1);
}
