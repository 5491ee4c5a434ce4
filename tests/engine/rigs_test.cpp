// Stereo on real rigs: stacked cameras, drifted rows, empty pixels and guesses.
#include "engine/support.hpp"
#include "support/gpu.hpp"
#include "support/waves.hpp"

namespace parallax::test {
namespace {

using Code = Finding::Code;

constexpr Size size{131, 77};
constexpr int shift = 8;

Image view_at(double left, double up = 0) {
    return scene(left, up, 1, SampleType::u8, 255, size);
}

StereoOptions quick() {
    StereoOptions options(Preset::fast);
    options.range.count = 16;
    return options;
}

StereoResult stereo_of(const Image& left, const Image& right, const StereoOutputs& outputs,
                       const std::optional<StereoCameras>& cameras = {}, const Image& mask = {}) {
    return shared_engine().stereo(
        {view_of(left), view_of(right), {}, mask.empty() ? std::nullopt : std::optional(view_of(mask))},
        quick(), outputs, cameras);
}

/// Of the picture's pixels.
double share_where(const std::function<bool(int, int)>& test) {
    int count = 0;
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            count += test(x, y) ? 1 : 0;
    return count / static_cast<double>(size.area());
}

using Shape = std::function<bool(int, int)>;

/// Nothing else in it is black.
Image blackened(Image picture, const Shape& is_black) {
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x) {
            auto& level = picture.at<std::uint8_t>(x, y);
            level = is_black(x, y) ? 0 : std::max<std::uint8_t>(level, 30);
        }
    return picture;
}

Image transposed(const Image& picture, bool upside_down) {
    Image turned({picture.height(), picture.width()}, 1, picture.type());
    const std::size_t bytes = picture.bytes().size() / picture.size().area();
    for (int y = 0; y < turned.height(); ++y)
        for (int x = 0; x < turned.width(); ++x) {
            const std::size_t from = x * picture.width() + (upside_down ? turned.height() - 1 - y : y);
            std::ranges::copy(picture.bytes().subspan(from * bytes, bytes),
                              &turned.bytes()[(y * turned.width() + x) * bytes]);
        }
    return turned;
}

TEST_CASE("a stacked rig gives the results of a level one, turned") {
    const bool above = GENERATE(false, true);
    const Image left = view_at(0);
    const Image right = view_at(shift);
    const StereoResult level = stereo_of(left, right, {.confidence = true});
    StereoCameras cameras{make_ideal_rig(100, 2, {size.height, size.width})};
    cameras.rig.second = above ? Placement::above : Placement::below;
    for (RectifiedCamera* camera : {&cameras.rig.left, &cameras.rig.right})
        camera->raw.pinhole.fy = camera->ideal.fy = 120;
    const StereoResult stacked = stereo_of(transposed(left, above), transposed(right, above),
                                           {.confidence = true, .depth = true, .pictures = true}, cameras);
    CHECK(stacked.disparity.image() == transposed(level.disparity.image(), above));
    CHECK(stacked.confidence.image() == transposed(level.confidence.image(), above));
    CHECK(stacked.right.image() == transposed(right, above));
    CHECK(median(stacked.depth) == Approx(120 * 2.0 / shift).epsilon(0.01));
    CHECK(std::ranges::none_of(stacked.findings, &Finding::warning));
}

TEST_CASE("rows that have drifted are aligned, in each pair of a stream") {
    const Waves waves(2);
    const Image left = painted(size, waves);
    const Image level = painted(size, [&](int x, int y) { return waves(x + shift, y); });
    const Image dropped = painted(size, [&](int x, int y) { return waves(x + shift, y - 1.3); });
    const Image rolled =
        painted(size, [&](int x, int y) { return waves(x + shift, y + 1 + 0.015 * x + 0.01 * y); });
    const StereoOutputs outputs{.pictures = true, .align_rows = true};
    StereoStream stream(shared_engine(), quick(), outputs);
    for (const Image* right : {&level, &dropped, &rolled}) {
        const StereoResult result = stereo_of(left, *right, outputs);
        CHECK_FALSE(finding(result, Code::aligned)->warning);
        CHECK(result.alignment.value().error < 0.15);
        CHECK(measure_row_alignment(left, result.right.image()).error < 0.15);
        CHECK(median(result.disparity) == Approx(shift).margin(0.1));
        stream.submit({view_of(left), view_of(*right)});
        CHECK(same_bytes(stream.collect()->disparity, result.disparity));
    }
    const Image blank(size, 1, SampleType::f32);
    stream.submit({view_of(left), view_of(blank)});
    CHECK(finding(stream.collect().value(), Code::aligned)->warning);
}

TEST_CASE("what a rig's cameras did not see, and what is masked, is unknown") {
    // The left camera sees the ideal one's rows from 10 on, and the right one its columns up to 110.
    const Pinhole ideal{100, 100, 65, 38};
    const StereoCameras cameras{
        {size, size, {{{100, 100, 65, 28}}, no_rotation, ideal}, {{{100, 100, 85, 38}}, no_rotation, ideal}}};
    const Image mask = blackened(view_at(0), [](int x, int y) { return x < 40 && y >= 30; });
    const StereoResult result =
        stereo_of(view_at(0, 10), view_at(shift - 20), {.confidence = true}, cameras, mask);
    const Image disparity = result.disparity.image();
    const Image confidence = result.confidence.image();
    const Shape is_empty = [](int x, int y) { return y < 10 || (x < 40 && y >= 40); };
    CHECK(share_where([&](int x, int y) { return is_known(disparity.at<float>(x, y)) == is_empty(x, y); }) ==
          0);
    CHECK(share_where([&](int x, int y) {
              const bool matches_nothing = static_cast<float>(x) - disparity.at<float>(x, y) > 109;
              return (is_empty(x, y) || y < 13 || matches_nothing) && confidence.at<float>(x, y) > 0;
          }) == 0);
    CHECK(share_where([&](int x, int y) { return confidence.at<float>(x, y) > 0.2; }) > 0.4);
    CHECK_THROWS_WITH(stereo_of(mask, mask, {}, {}, scene(0)), mentions("the mask is 75x43"));
}

TEST_CASE("black margins are noticed") {
    const auto u = [](int x) { return x / 65.0 - 1; };
    const auto v = [](int y) { return y / 38.0 - 1; };
    const Shape pincushion = [&](int x, int y) {
        return std::abs(u(x)) > 0.85 + 0.12 * v(y) * v(y) || std::abs(v(y)) > 0.8 + 0.18 * u(x) * u(x);
    };
    const Shape corners = [&](int x, int y) { return std::abs(v(y)) > 1.02 - 0.3 * u(x) * u(x); };
    const Shape wedge = [](int x, int y) { return y < 0.1 * (x - 50); };
    const Shape object = [](int x, int y) { return x > 60 && x < 80 && y < 22; };
    for (const Shape& margin : {pincushion, corners, wedge}) {
        const Image left = blackened(view_at(0), [&](int x, int y) { return margin(x, y) || object(x, y); });
        const Image right = blackened(view_at(shift), margin);
        const Image full = blackened(view_at(0), [](int, int) { return false; });
        StereoStream stream(shared_engine(), quick());
        for (const Image* picture : {&left, &left, &full})
            stream.submit({view_of(*picture), view_of(right)});
        const StereoResult result = stream.collect().value();
        CHECK(finding(result, Code::margins));
        const Image disparity = result.disparity.image();
        const auto is_dropped = [&](int x, int y) { return !is_known(disparity.at<float>(x, y)); };
        CHECK(share_where([&](int x, int y) { return margin(x, y) && !is_dropped(x, y); }) < 0.002);
        CHECK(share_where([&](int x, int y) { return !margin(x, y) && is_dropped(x, y); }) < 0.006);
        CHECK(same_bytes(stream.collect()->disparity, result.disparity));
        const Image later = stream.collect()->disparity.image();
        CHECK(std::ranges::all_of(later.samples<float>(), is_known));
    }
}

TEST_CASE("black objects are no margins") {
    const std::vector<Shape> objects{[](int x, int y) { return x < 15 && y > 10 && y < 65; },
                                     [](int x, int y) { return x < 60 && y > 62; },
                                     [](int x, int y) { return std::hypot(x - 60, y) < 22; },
                                     [](int x, int y) { return std::hypot(x - 60, y - 40) < 30; },
                                     [](int x, int y) { return y < 8 + x / 9 * 7 % 13; },
                                     [](int, int) { return true; }};
    for (const Shape& object : objects) {
        INFO(&object - objects.data());
        const Image right = blackened(view_at(shift), [&](int x, int y) { return object(x + shift, y); });
        CHECK_FALSE(finding(stereo_of(blackened(view_at(0), object), right, {}), Code::margins));
    }
}

TEST_CASE("guesses are counted, and left out on request") {
    const StereoCameras cameras{make_ideal_rig(100, 2, size)};
    const Image left = view_at(0);
    const Image right = view_at(shift);
    const StereoResult all = stereo_of(left, right, {.confidence = true, .depth = true}, cameras);
    const Image confidence = all.confidence.image();
    const double guessed = share_where([&](int x, int y) { return confidence.at<float>(x, y) < 0.2F; });
    CHECK(guessed > 0.05);
    CHECK(finding(all, Code::guessed)->numbers.at("share") == Approx(guessed));

    const StereoResult measured = stereo_of(
        left, right, {.depth = true, .points = true, .least_point_confidence = 0, .least_confidence = 0.2F},
        cameras);
    CHECK(finding(measured, Code::guessed)->numbers.at("share") == 0);
    CHECK(finding(measured, Code::guessed)->numbers.at("unknown") == Approx(guessed));
    for (const Image& map : {measured.disparity.image(), measured.depth.image(), measured.points.image()})
        CHECK(share_where([&](int x, int y) {
                  return is_known(map.at<float>(x, y)) == (confidence.at<float>(x, y) < 0.2F);
              }) == 0);
    CHECK_THROWS_WITH(stereo_of(left, right, {.least_confidence = 2}), mentions("least_confidence"));
}

} // namespace
} // namespace parallax::test
