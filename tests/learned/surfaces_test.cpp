// Stereo's own passes against plain references, at odd sizes.
#include "core/arithmetic.hpp"
#include "learned/fields.hpp"
#include "learned/rig.hpp"
#include "learned/surfaces.hpp"
#include "support/catch.hpp"

using namespace parallax;
using namespace parallax::learned;
using namespace parallax::test;
using glm::ivec2, glm::vec2, glm::vec3, glm::vec4;

namespace {

constexpr Size image{19, 21};
constexpr Rows rows{5, 13};
constexpr Size size{image.width, rows.count};
constexpr ivec2 origin{0, rows.first};

struct Maps {
    explicit Maps(LearnedRig& rig)
        : disparity(image, [&](ivec2) { return 1 + rig.random(3); }),
          confidence(image, [&](ivec2) { return std::max(rig.random(), 0.0F); }),
          draft(rig.random_flow(size, 3)),
          band(take_band(rig.gpu, rig.upload(disparity), rig.upload(confidence), rows)) {}

    vec4 surfaces(ivec2 p) const {
        std::vector<float> around{-draft(p).x};
        for (const ivec2 offset : neighbours)
            around.push_back(-draft(p + 2 * offset).x);
        return {-draft(p).x, disparity(origin + p), std::ranges::max(around), std::ranges::min(around)};
    }

    float doubt(ivec2 p) const { return std::log1p(0.1F / (confidence(origin + p) + 0.01F)); }

    Plane<float> disparity, confidence;
    Plane<vec2> draft;
    Band band;
};

float chosen(vec4 surfaces, vec4 votes, float step) {
    const auto weights = [&](int favourite) {
        return glm::exp(votes) / (1.0F + glm::pow(glm::abs(surfaces - surfaces[favourite]), vec4(4)) / 4.0F);
    };
    const auto support = [&](int i) { return glm::dot(weights(i), vec4(1)); };
    const int favourite = std::ranges::max(std::array{0, 1, 2, 3}, {}, support);
    const float mean = glm::dot(weights(favourite), surfaces) / support(favourite);
    const float drafted = 1 - weights(favourite).y / support(favourite);
    return mean + 0.25F * drafted * mean * mean / (mean * mean + 0.01F) * step;
}

} // namespace

TEST_CASE("a band has its rows of the maps, and its confidence stands in for a backward flow") {
    LearnedRig rig;
    const Maps maps(rig);
    REQUIRE(maps.band.flow.size == size);
    CHECK(share_near(maps.band.flow, 0, 1e-6F,
                     [&](ivec2 p) { return vec2(-maps.disparity(origin + p), 0); }) == 1);
    const Tensor evidence = inspect(rig.gpu, {rig.upload(rig.random_slices(size, 2), 2)}, maps.band.flow,
                                    maps.band.confidence, maps.band.flow, 2);
    const Plane<vec4> first = to_plane<vec4>(evidence, 0);
    CHECK(share_near(evidence, 0, 0.005F,
                     [&](ivec2 p) { return vec4(maps.doubt(p), first(p).y, first(p).z, first(p).w); }) == 1);
}

TEST_CASE("surfaces are compared as the reference does it") {
    LearnedRig rig;
    const Maps maps(rig);
    const Slices pictures = rig.random_slices(size, 2, 0.5F);
    const Tensor comparison =
        compare_surfaces(rig.gpu, rig.upload(pictures, 2), rig.upload(maps.draft), maps.band);
    for (int i = 0; i < 4; ++i)
        CHECK(share_near(comparison, i, 0.025F, [&](ivec2 p) {
                  const vec4 surfaces = maps.surfaces(p);
                  const vec2 landing = vec2(p) + vec2(-surfaces[i], maps.draft(p).y);
                  const vec4 change = pictures[1].bilinear(landing + 0.5F) - pictures[0](p);
                  const float slope = (pictures[0](p + ivec2(1, 0)).w - pictures[0](p - ivec2(1, 0)).w) / 2;
                  const vec2 logs = signed_log(
                      4.0F * vec2(surfaces[i] - surfaces[0], slope * change.w / (slope * slope + 0.3F)));
                  return vec4(i == 0 ? maps.doubt(p) : logs.x / 2, std::log1p(8 * glm::length(vec3(change))),
                              std::abs(change.w), logs.y);
              }) == 1);
}

TEST_CASE("a pixel takes the best supported surface within the limits, and only its own rows are written") {
    LearnedRig rig;
    const Maps maps(rig);
    const Slices choice = rig.random_slices(ceil_div(size, 2), 8, 3);
    const Plane<float> untouched(image, [](ivec2) { return 7.0F; });
    const Plane<float> holes(image, [](ivec2 p) { return (p.x + p.y) % 5 == 0 ? unknown : 0; });
    const StereoVerdict verdict{
        rig.upload(untouched), rig.upload(untouched), rig.upload(holes), {-2, 2.5F}, {7, 9}};
    choose_surfaces(rig.gpu, rig.upload(maps.draft), maps.band, rig.upload(choice), verdict);

    const auto is_written = [](ivec2 q) { return q.y >= 7 && q.y < 16; };
    const auto slice = [&](ivec2 p, int index) { return choice[2 * (p.y % 2 * 2 + p.x % 2) + index](p / 2); };
    const Plane<float> expected(image, [&](ivec2 q) {
        const ivec2 p = q - origin;
        if (!is_written(q))
            return untouched(q);
        const vec4 votes = slice(p, 0) + vec4(0, 2 + 4 * maps.confidence(q), 1.5F, -1);
        return holes(q) + std::clamp(chosen(maps.surfaces(p), votes, slice(p, 1).x), -2.0F, 2.5F);
    });
    CHECK(agreement(to_plane<float>(verdict.disparity), expected,
                    [](float a, float b) { return a == b || std::abs(a - b) < 1e-3F; }) == 1);
    CHECK(share_near(verdict.confidence, 0, 1e-4F, [&](ivec2 q) {
              return is_written(q)
                         ? std::min(5 * maps.confidence(q), 1.0F) / (1 + std::exp(-slice(q - origin, 1).y))
                         : untouched(q);
          }) == 1);
}
