#include "support/catch.hpp"
#include "support/gpu.hpp"
#include "support/waves.hpp"

#include <parallax/camera.hpp>

namespace parallax::test {
namespace {

using Point = std::array<double, 3>;

Point turned(const Rotation& r, const Point& p) {
    return {r[0] * p[0] + r[1] * p[1] + r[2] * p[2], r[3] * p[0] + r[4] * p[1] + r[5] * p[2],
            r[6] * p[0] + r[7] * p[1] + r[8] * p[2]};
}

} // namespace

TEST_CASE("lens models, worked out by hand") {
    RectifiedCamera camera{{{100, 200, 5, 7}}, no_rotation, {10, 10, 0, 0}};
    const auto raw_x = [&] { return rectification_map(camera, {11, 1}).at<float>(10, 0); };
    CHECK(raw_x() == Approx(105));
    CHECK(rectification_map({{.pinhole = camera.raw.pinhole, .skew = 3}, no_rotation, camera.ideal}, {1, 21})
              .at<float>(0, 20) == Approx(11));
    camera.raw.distortion = {0.1, 0.01, 0, 0.002, 0.001, 0.5};
    CHECK(raw_x() == Approx(5 + 100 * (1.111 / 1.5 + 0.006)));
    camera.raw = {camera.raw.pinhole, LensModel::fisheye, {0.1}};
    CHECK(raw_x() == Approx(5 + 78.5398 * 1.061685));
}

TEST_CASE("a rig made from R and T puts a point on one row, at the disparity of its depth") {
    const Camera left{{110, 112, 47, 30}, LensModel::rational, {-0.2, 0.05}};
    const Camera right{{105, 104, 52, 35}, LensModel::fisheye, {0.02}};
    const Rotation rotation{0.96, 0, 0.28, 0.0224, 0.996795, -0.0768, -0.279103, 0.08, 0.956923};
    const Point translation{-2, 0.1, 0.3};
    const StereoRig rig = make_stereo_rig(left, right, rotation, translation, {97, 65});
    CHECK(rig.needs_rectifying());
    CHECK(rig.left.ideal == rig.right.ideal);
    for (const Point& point : {Point{1, 2, 10}, Point{-3, 1, 40}}) {
        Point in_right = turned(rotation, point);
        for (int axis = 0; axis < 3; ++axis)
            in_right[axis] += translation[axis];
        const Point a = turned(rig.left.rotation, point);
        const Point b = turned(rig.right.rotation, in_right);
        CHECK(a[0] - b[0] == Approx(std::sqrt(4.1)).margin(1e-3));
        CHECK(a[1] == Approx(b[1]).margin(1e-3));
        CHECK(a[2] == Approx(b[2]).margin(1e-3));
    }
    float nearest_edge = 99;
    for (const RectifiedCamera& camera : {rig.left, rig.right}) {
        const Image map = rectification_map(camera, rig.rectified_size);
        for (std::size_t i = 0; i < map.samples<float>().size(); ++i) {
            const float value = map.samples<float>()[i];
            nearest_edge = std::min({nearest_edge, value, (i % 2 == 0 ? 96 : 64) - value});
        }
    }
    CHECK(nearest_edge == Approx(0).margin(0.2));
    CHECK_THROWS_WITH(make_stereo_rig(left, right, no_rotation, {2, 0, 0}, {97, 65}), mentions("swapped"));
    CHECK_THROWS_WITH(make_stereo_rig(left, right, no_rotation, {0, 0, 2}, {97, 65}), mentions("ahead"));
    CHECK_THROWS_WITH(make_stereo_rig(left, right, no_rotation, {0, 0, 0}, {97, 65}), mentions("baseline"));
}

TEST_CASE("a stacked rig stays upright, and puts a point in one column") {
    const Camera camera{{100, 100, 48, 32}};
    const Rotation rotation{0.96, 0, 0.28, 0, 1, 0, -0.28, 0, 0.96};
    const double down = GENERATE(-2.0, 2.0);
    const Point translation{0.1, -down, 0.2};
    const StereoRig rig = make_stereo_rig(camera, camera, rotation, translation, {97, 65});
    CHECK(rig.second == (down > 0 ? Placement::below : Placement::above));
    CHECK(rig.left.rotation[4] > 0.98);
    const Point point{1, 2, 10};
    Point in_second = turned(rotation, point);
    for (int axis = 0; axis < 3; ++axis)
        in_second[axis] += translation[axis];
    const Point a = turned(rig.left.rotation, point);
    const Point b = turned(rig.right.rotation, in_second);
    CHECK(a[0] == Approx(b[0]));
    CHECK(a[1] - b[1] == Approx(std::copysign(rig.baseline, down)));
    CHECK_THROWS_WITH(depth_from_disparity(Image({97, 65}, 1, SampleType::f32), rig), mentions("engine"));
}

TEST_CASE("the GPU samples the raw picture where the map says") {
    const Waves waves(1);
    const Size raw{67, 45};
    const Size size{81, 33};
    const RectifiedCamera camera{
        {{60, 61, 33, 22}, LensModel::rational, {-0.1}}, no_rotation, {55, 55, 40, 16}};
    Rectifier rectifier(device(), camera, raw, size);
    const Image result = rectifier.run(painted(raw, waves));
    const Image map = rectification_map(camera, size);
    double worst = 0;
    int unseen = 0;
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x) {
            const float from = map.at<float>(x, y);
            const bool seen = std::abs(from - 33) <= 33.5;
            unseen += seen ? 0 : 1;
            if (!seen || std::abs(from - 33) < 32)
                worst = std::max(worst, std::abs(result.at<float>(x, y) -
                                                 (seen ? waves(from, map.at<float>(x, y, 1)) : 0)));
        }
    CHECK(worst < 0.01);
    CHECK(unseen > 100);
    CHECK(rectifier.run(Image(raw, 3, SampleType::u16)) == Image(size, 3, SampleType::u16));
    CHECK_THROWS_WITH(rectifier.run(Image(size, 1, SampleType::u8)), mentions("67x45"));
    CHECK_THROWS_WITH(
        rectifier.run(device().upload(painted(raw, waves)), device().create_texture(size, 3, SampleType::u8)),
        mentions("GL_RGBA"));
}

TEST_CASE("f 1000, baseline 100, d 20 and doffs 30 are a depth of 2000") {
    const StereoRig rig{{3, 1}, {3, 1}, {.ideal = {1000, 500, -10, 5}}, {.ideal = {1000, 500, 20, 5}}, 100};
    const Image depth = depth_from_disparity(painted({3, 1},
                                                     [](int x, int) {
                                                         return std::array{20.0F, unknown, -30.0F}[x];
                                                     }),
                                             rig);
    CHECK(depth.at<float>(0, 0) == 2000);
    CHECK(depth.at<float>(1, 0) == unknown);
    CHECK(depth.at<float>(2, 0) == unknown);
    const std::vector<CloudPoint> points =
        point_cloud(depth, painted({3, 1}, [](int, int) { return 0.2; }), rig);
    REQUIRE(points.size() == 1);
    CHECK(points[0].position == std::array{20.0F, -20.0F, 2000.0F});
    CHECK(points[0].colour[2] == 51);
}

TEST_CASE("row alignment is measured to a fraction of a pixel") {
    const Waves waves(2);
    const Size size{421, 203};
    const Image left = painted(size, waves);
    for (const double drop : {0.0, 1.4, -9.0}) {
        const RowAlignment found = measure_row_alignment(
            left, painted(size, [&](int x, int y) { return waves(x + 31.5, y + drop); }));
        CHECK(found.matches > 80);
        CHECK(found.error == Approx(std::abs(drop)).margin(0.2));
    }
    CHECK(measure_row_alignment(left, painted(size, Waves(3))).matches < 20);
    for (const Size odd : {Size{1, 1}, Size{1024, 3}, size})
        CHECK(measure_row_alignment(Image(odd, 3, SampleType::u8), Image(odd, 1, SampleType::u16)).matches ==
              0);
}

} // namespace parallax::test
