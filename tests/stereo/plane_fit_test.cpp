#include "stereo/refinement.hpp"
#include "stereo/rig.hpp"
#include "stereo/scenes.hpp"
#include "support/catch.hpp"

#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>

#include <numbers>
#include <random>

using namespace parallax;
using namespace parallax::test;

namespace {

constexpr Size extent{67, 41};

struct Neighbour {
    glm::dvec2 offset;
    double value, weight;
};

std::vector<Neighbour> neighbours_of(glm::ivec2 at, const PlaneFit& fit, const Image& map,
                                     const Image& matched, const Image& picture) {
    const bool filled = !is_known(matched.at<float>(at.x, at.y));
    const auto contrast = [&](glm::ivec2 other) {
        double sum = 0;
        for (int channel = 0; channel < 3; ++channel)
            sum += std::abs(level_at(picture, other.x, other.y, channel) -
                            level_at(picture, at.x, at.y, channel));
        return sum / 3;
    };
    std::vector<Neighbour> result;
    for (int i = 0; i < 96; ++i) {
        const double angle = 2 * std::numbers::pi * (0.381966 * i - 0.5);
        const double reach = i == 0 ? 0 : 1 + (filled ? 2 : 1) * fit.radius * std::pow((i - 1) / 96.0, 0.8);
        const glm::ivec2 other =
            at + glm::ivec2(std::lround(reach * std::cos(angle)), std::lround(reach * std::sin(angle)));
        if (!inside(other.x, other.y, map.size()))
            continue;
        const double likeness =
            std::exp(-(contrast(other) + 0.35 * contrast((at + other) / 2)) / fit.colour_sigma);
        const bool both_filled = filled && !is_known(matched.at<float>(other.x, other.y));
        result.push_back({other - at, map.at<float>(other.x, other.y), likeness * (both_filled ? 0.025 : 1)});
    }
    return result;
}

double sorted_quantile(std::vector<Neighbour> neighbours, double quantile, double distance_falloff) {
    std::ranges::sort(neighbours, {}, &Neighbour::value);
    double total = 0;
    for (Neighbour& neighbour : neighbours)
        neighbour.weight = total +=
            neighbour.weight * std::exp2(-distance_falloff * glm::length(neighbour.offset));
    return std::ranges::lower_bound(neighbours, quantile * total, {}, &Neighbour::weight)->value;
}

double fitted_disparity(const std::vector<Neighbour>& neighbours, double tolerance, bool filled) {
    const double scale = filled ? 2 : 1;
    glm::dvec3 plane(
        0, 0, filled ? sorted_quantile(neighbours, 0.36, 0.03) : sorted_quantile(neighbours, 0.43, 0.14));
    for (int round = 0; round < 3; ++round) {
        glm::dmat3 normal(0);
        glm::dvec3 right(0);
        for (const auto& [offset, value, likeness] : neighbours) {
            const glm::dvec3 basis(offset, 1);
            const double allowed =
                tolerance * (round == 0 ? 1.4 * (1 + 0.1 * scale * glm::length(offset)) : scale);
            const double weight =
                likeness * std::pow(1 + std::pow((value - glm::dot(plane, basis)) / allowed, 2), -4);
            normal += weight * glm::outerProduct(basis, basis);
            right += weight * value * basis;
        }
        normal[0][0] += 0.1 * normal[2][2];
        normal[1][1] += 0.1 * normal[2][2];
        plane = glm::inverse(normal) * right;
    }
    return plane.z;
}

float slanted(int x, int y) {
    return 20 + 0.15F * static_cast<float>(x) + 0.08F * static_cast<float>(y);
}

} // namespace

TEST_CASE("the plane fit equals one made by sorting and normal equations") {
    std::mt19937 random(1);
    const Image map = map_of(extent, [&](int x, int y) {
        return slanted(x, y) + (x > 40 ? 9.0F : 0.0F) + static_cast<float>(random() % 100) / 100;
    });
    const Image matched = map_of(extent, [&](int, int) { return random() % 4 == 0 ? unknown : 0.0F; });
    const Image picture = noise_picture(extent, 3, 1, 100, 130);
    const PlaneFit fit{.radius = 11, .colour_sigma = 9, .tolerance = 0.8F};

    Rig rig(GENERATE(from_range(distinct_paths())));
    const auto result = rig.gpu.texture(GL_R32F, extent);
    stereo::fit_planes(rig.gpu, fit, {rig.picture(map), result}, rig.guide(picture), rig.picture(matched), 1,
                       {0, 64});
    const Image expected = map_of(extent, [&](int x, int y) {
        return static_cast<float>(fitted_disparity(neighbours_of({x, y}, fit, map, matched, picture),
                                                   fit.tolerance, !is_known(matched.at<float>(x, y))));
    });
    CHECK(share_within(rig.download(result), expected, 0.01F) > 0.995);
}

TEST_CASE("the plane fit carries a slope into the left band, and without a fill leaves holes") {
    const Image map =
        map_of(extent, [](int x, int y) { return x < 16 ? unknown : std::round(slanted(x, y)); });
    const Image picture = noise_picture(extent, 3, 1, 120, 124);
    const Image truth = map_of(extent, slanted);
    StereoOptions options;
    const auto refined = [&](const Refinement& refinement) {
        options.refinement = refinement;
        return StereoPipeline(device(), options).refine(map, picture);
    };
    CHECK(share_within(refined({.fill = OcclusionFill()}), truth, 0.4F) < 0.7);
    CHECK(share_within(refined({.fill = OcclusionFill(), .planes = PlaneFit{.iterations = 2}}), truth, 0.4F) >
          0.9);

    const Image holed = refined({.planes = PlaneFit()});
    CHECK(share_of(extent, [&](int x, int y) { return is_known(holed.at<float>(x, y)) == (x >= 16); }) == 1);
}
