#include "stereo/rig.hpp"
#include "stereo/scenes.hpp"
#include "support/catch.hpp"

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

using namespace parallax;
using namespace parallax::test;

namespace {

// The volume is a tile within the pictures.
constexpr Size picture_size{90, 60};
constexpr Size volume_size{71, 53};
constexpr glm::ivec2 origin{11, 5};
constexpr int minimum = -3;
constexpr float gain = 0.75F;

glm::dvec3 colour_at(const Image& picture, int x, int y) {
    const auto level = [&](int channel) { return level_at(picture, origin.x + x, origin.y + y, channel); };
    return {level(0), level(1), level(2)};
}

/// `weight` is of a cell and an offset.
template <class Weight>
Cells weighted_means(const Cells& costs, int window, Weight weight) {
    Cells means(costs.size, costs.count);
    means.for_each([&](int x, int y, int d, double& mean) {
        double total = 0;
        for (int dy = -window / 2; dy <= window / 2; ++dy)
            for (int dx = -window / 2; dx <= window / 2; ++dx) {
                const double w = weight(x, y, d, dx, dy);
                mean += w * costs.at(x + dx, y + dy, d);
                total += w;
            }
        mean /= total;
    });
    return means;
}

Cells box_means(const Cells& costs, int window) {
    return weighted_means(costs, window, [](auto...) { return 1.0; });
}

template <class Support>
double support_weight(const Support& support, const Image& picture, int x, int y, int dx, int dy) {
    const glm::dvec3 difference = colour_at(picture, x + dx, y + dy) - colour_at(picture, x, y);
    return std::exp(-(dx * dx + dy * dy) / (2 * std::pow(support.distance_sigma, 2)) -
                    glm::dot(difference, difference) / (2 * std::pow(support.colour_sigma, 2)));
}

Cells guided_filter(const GuidedAggregation& guided, const Cells& costs, const Image& picture) {
    const int radius = guided.window / 2;
    const double area = guided.window * guided.window;
    std::vector<Cells> model(4, Cells(costs.size, costs.count));
    model[3].for_each([&](int x, int y, int d, double& b) {
        glm::dvec3 mean(0);
        glm::dvec3 product(0);
        glm::dmat3 squares(0);
        double cost = 0;
        for (int dy = -radius; dy <= radius; ++dy)
            for (int dx = -radius; dx <= radius; ++dx) {
                const glm::dvec3 colour = colour_at(picture, std::clamp(x + dx, 0, costs.size.width - 1),
                                                    std::clamp(y + dy, 0, costs.size.height - 1));
                mean += colour / area;
                squares += glm::outerProduct(colour, colour) / area;
                product += colour * costs.at(x + dx, y + dy, d) / area;
                cost += costs.at(x + dx, y + dy, d) / area;
            }
        const glm::dmat3 covariance = squares - glm::outerProduct(mean, mean);
        const glm::dvec3 a =
            glm::inverse(covariance + glm::dmat3(std::pow(guided.colour_sigma, 2))) * (product - mean * cost);
        for (int channel = 0; channel < 3; ++channel)
            model[channel].at(x, y, d) = a[channel];
        b = cost - glm::dot(a, mean);
    });
    for (Cells& coefficient : model)
        coefficient = box_means(coefficient, guided.window);
    model[3].for_each([&](int x, int y, int d, double& result) {
        for (int channel = 0; channel < 3; ++channel)
            result += model[channel].at(x, y, d) * colour_at(picture, x, y)[channel];
    });
    return model[3];
}

void check_aggregation(const Aggregation& aggregation, const Cells& costs, const Image& left,
                       const Image& right, Cells expected, double tolerance) {
    for (double& value : expected.values)
        value = gain * std::clamp(value, 0.0, 255.0);
    for (const Path path : distinct_paths()) {
        Rig rig(path);
        const auto left_guide = rig.guide(left);
        const auto right_guide = rig.guide(right);
        const stereo::Volume result = stereo::aggregate(
            rig.gpu, aggregation, rig.upload({costs}, minimum, origin), {left_guide, right_guide}, gain);
        CHECK(largest_difference(Rig::download(result), expected) < tolerance);
    }
}

} // namespace

TEST_CASE("the box filter is a window's mean") {
    const int window = GENERATE(3, 11, 13, 63);
    const Cells costs = random_cells(volume_size, window < 63 ? 21 : 2, 255);
    const Image picture = noise_picture(picture_size, 3, 1);
    // A wide one rounds after each axis.
    check_aggregation(BoxAggregation{window}, costs, picture, picture, box_means(costs, window),
                      window <= 11 ? 0.501 : 0.9);
}

TEST_CASE("the guided filter matches its definition, with a colour guide and with a grey one") {
    const GuidedAggregation guided{GENERATE(3, 11, 13), 3};
    const Image picture = GENERATE(wall(picture_size, 0).left, noise_picture(picture_size, 1, 1));
    const Cells costs = random_cells({23, volume_size.height}, 7, 255);
    check_aggregation(guided, costs, picture, picture, guided_filter(guided, costs, picture), 1);
}

TEST_CASE("bilateral and adaptive weights match their definitions") {
    // Two workgroups of disparities, then batches with a spare tap, then the longest loop.
    const auto [window, count, height] =
        GENERATE(table<int, int, int>({{5, 203, 9}, {19, 5, 9}, {63, 1, 2}}));
    const Image left = noise_picture(picture_size, 3, 1, 80, 140);
    const Image right = noise_picture(picture_size, 3, 2, 80, 140);
    const Cells costs = random_cells({volume_size.width, height}, count, 255);

    const BilateralAggregation bilateral{window, 4, 30};
    const auto one_sided = [&](int x, int y, int, int dx, int dy) {
        return support_weight(bilateral, left, x, y, dx, dy);
    };
    check_aggregation(bilateral, costs, left, right, weighted_means(costs, window, one_sided), 0.6);

    const AdaptiveAggregation adaptive{window, 6, 40};
    const auto two_sided = [&](int x, int y, int d, int dx, int dy) {
        return support_weight(adaptive, left, x, y, dx, dy) *
               support_weight(adaptive, right, x - minimum - d, y, dx, dy);
    };
    check_aggregation(adaptive, costs, left, right, weighted_means(costs, window, two_sided), 0.6);
}
