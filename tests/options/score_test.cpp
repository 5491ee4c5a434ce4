#include "io/fixtures.hpp"
#include "support/catch.hpp"

#include <parallax/score.hpp>

using namespace parallax;
using test::image_of;

TEST_CASE("a hole counts as wrong, and pixels without truth or outside the mask do not count") {
    const Image truth = image_of<float>({6, 1}, 1, {10, 10, 100, 10, unknown, 10});
    const Image result = image_of<float>({6, 1}, 1, {10.75F, 14, 104, unknown, 1, 50});
    const Scores scores =
        score(result, truth, image_of<std::uint8_t>({6, 1}, 1, {255, 255, 255, 255, 255, 128}));
    CHECK(scores.pixels == 4);
    CHECK(scores.density == 75);
    CHECK(scores.mean_error == Approx(8.75 / 3));
    CHECK(scores.outliers == 50);
    CHECK(scores.bad == std::array<double, 4>{100, 75, 75, 25});
    CHECK(score(image_of<float>({1, 1}, 2, {3, 4}), image_of<float>({1, 1}, 2, {0, 0})).mean_error == 5);
}

TEST_CASE("images that cannot be compared are refused") {
    const Image map({4, 3}, 1, SampleType::f32);
    CHECK_THROWS_WITH(score(map, Image({4, 2}, 1, SampleType::f32)), mentions("4x3 and 4x2"));
    CHECK_THROWS_WITH(score(map, Image({4, 3}, 2, SampleType::f32)), mentions("both be flow"));
    CHECK_THROWS_WITH(score(Image(), map), mentions("the result"));
    CHECK_THROWS_WITH(error_picture(map, map, Image({4, 3}, 3, SampleType::u8)), mentions("the mask"));
}
