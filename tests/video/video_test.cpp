#include "support/catch.hpp"
#include "support/gpu.hpp"
#include "support/waves.hpp"

#include <parallax/video.hpp>

namespace parallax::test {
namespace {

constexpr Size frame_size{97, 65};

Image panned(double shift, unsigned seed = 1) {
    return painted(frame_size,
                   [&, waves = Waves(seed)](int x, int y) { return waves(x - shift, y + shift / 2); });
}

/// In grey levels, over the given columns of the middle rows.
double mean_error(const Image& result, const Image& truth, int left = 0, int right = frame_size.width) {
    double sum = 0;
    for (int y = 24; y < 40; ++y)
        for (int x = left; x < right; ++x)
            sum += std::abs(result.at<float>(x, y) - truth.at<float>(x, y));
    return 255 * sum / (16 * (right - left));
}

Image rendered(FrameInterpolator& interpolator, double time) {
    const Texture target = device().create_texture(frame_size, 1, SampleType::f32);
    interpolator.render(time, target);
    return device().download(target);
}

} // namespace

TEST_CASE("a pan is followed at any time, up to the edges, and the ends are exact") {
    FrameInterpolator interpolator(device());
    CHECK(mean_error(interpolator.run(panned(0), panned(9), 0.5), panned(4.5)) < 1.5);
    CHECK(mean_error(rendered(interpolator, 0.2), panned(1.8)) < 1.5);
    CHECK(mean_error(rendered(interpolator, 0), panned(0)) < 1e-4);
    CHECK(mean_error(rendered(interpolator, 1), panned(9)) < 1e-4);
    CHECK_FALSE(interpolator.is_cut_after(0));
}

TEST_CASE("what a moving square covers or uncovers comes from the frame that sees it") {
    const auto scene = [front = Waves(4), back = Waves(5)](int left) {
        return painted(frame_size, [&](int x, int y) {
            return x >= left && x < left + 36 && y >= 12 && y < 52 ? front(x - left, y) : back(x, y);
        });
    };
    FrameInterpolator interpolator(device());
    for (const int left : {18, 26, 34, 42})
        interpolator.push(device().upload(scene(left)));
    const Image result = rendered(interpolator, 1.5);
    const Image truth = scene(30);
    // An even blend would have half the error of the frame in which the strip is hidden.
    CHECK(mean_error(result, truth, 26, 29) < 0.4 * mean_error(scene(26), truth, 26, 29));
    CHECK(mean_error(result, truth, 67, 70) < 0.4 * mean_error(scene(34), truth, 67, 70));
    CHECK(mean_error(result, truth, 36, 60) < 2);
}

TEST_CASE("with frames on either side, motion follows a curve") {
    FrameInterpolator interpolator(device());
    const auto at = [](double time) { return panned(1.5 * time * time - 6 * time); };
    const double straight = mean_error(interpolator.run(at(2), at(3), 0.5), at(2.5));
    interpolator.restart();
    for (int frame = 0; frame < 5; ++frame)
        interpolator.push(device().upload(at(frame)));
    CHECK(mean_error(rendered(interpolator, 2.5), at(2.5)) < 0.4 * straight);
    CHECK_THROWS_WITH(rendered(interpolator, 0.5), mentions("from 1 to 4"));
}

TEST_CASE("between two identical frames nothing moves, whatever comes before and after") {
    FrameInterpolator interpolator(device());
    for (const double shift : {0, 8, 8, 8})
        interpolator.push(device().upload(panned(shift)));
    CHECK(mean_error(rendered(interpolator, 1.5), panned(8)) < 1e-3);
}

TEST_CASE("still text and black bars stay as they are over a pan") {
    const auto is_ink = [](int x, int y) { return y >= 26 && y < 38 && (x * x / 16 % 11 < 4 || y == 31); };
    const auto scene = [&](double shift) {
        const Image behind = panned(shift);
        return painted(frame_size, [&](int x, int y) {
            return y < 10 || y >= 55                  ? 0
                   : x > 20 && x < 76 && is_ink(x, y) ? 1
                                                      : 0.1 + 0.7 * behind.at<float>(x, y);
        });
    };
    const Image result = FrameInterpolator(device()).run(scene(0), scene(12), 0.5);
    const Image truth = scene(6);
    int letters = 0;
    int wrong = 0;
    float brightest_in_bars = 0;
    for (std::size_t i = 0; i < frame_size.area(); ++i) {
        const float expected = truth.samples<float>()[i];
        const float found = result.samples<float>()[i];
        letters += expected == 1 ? 1 : 0;
        wrong += expected == 1 && found < 0.85F ? 1 : 0;
        brightest_in_bars = std::max(brightest_in_bars, expected == 0 ? std::abs(found) : 0);
    }
    CHECK(wrong < letters / 50);
    CHECK(brightest_in_bars == 0);
}

TEST_CASE("a ball that moves further than its own size is seen on its way, and only there") {
    const auto scene = [ground = Waves(5)](int centre) {
        return painted(frame_size, [&](int x, int y) {
            return std::hypot(x - centre, y - 32) < 6 ? 1 : 0.6 * ground(x, y);
        });
    };
    const Image result = FrameInterpolator(device()).run(scene(24), scene(72), 0.25);
    for (const int ball : {24, 36, 72}) {
        const double shown = mean_error(scene(ball), scene(-9), ball - 6, ball + 6);
        CHECK(mean_error(result, scene(36), ball - 6, ball + 6) < 0.2 * shown);
    }
}

TEST_CASE("a lamp far above white keeps its value, and gets no ring below black") {
    const auto scene = [](double shift) {
        const Image behind = panned(shift);
        return painted(frame_size, [&](int x, int y) {
            return std::hypot(x - 40 - shift, y - 32 + shift / 2) < 7 ? 5000 : behind.at<float>(x, y);
        });
    };
    const Image result = FrameInterpolator(device()).run(scene(0), scene(6), 0.4);
    CHECK(result.at<float>(42, 31) == Approx(5000).epsilon(0.01));
    CHECK(std::ranges::min(result.samples<float>()) >= 0);
}

TEST_CASE("a cut is neither blended nor taken for acceleration") {
    FrameInterpolator interpolator(device());
    const Image alone = interpolator.run(panned(0), panned(4), 0.5);
    interpolator.push(device().upload(panned(0, 2)));
    CHECK(interpolator.is_cut_after(1));
    CHECK(rendered(interpolator, 0.5) == alone);
    CHECK(mean_error(rendered(interpolator, 1.4), panned(4)) < 1e-4);
    CHECK(mean_error(rendered(interpolator, 1.6), panned(0, 2)) < 1e-4);
}

TEST_CASE("cuts are told from motion, dimming and flatness, also between black bars") {
    const auto is_cut = [](const Image& first, const Image& second) {
        const Image flow = FlowPipeline(device()).run(first, second).flow;
        return CutDetector(device()).is_cut(device().upload(first), device().upload(second),
                                            device().upload(flow));
    };
    const auto boxed = [](const Image& image, double gain) {
        return painted(frame_size,
                       [&](int x, int y) { return y < 14 || y > 50 ? 0 : gain * image.at<float>(x, y); });
    };
    const auto flat = [](double level) { return painted(frame_size, [=](int, int) { return level; }); };
    CHECK_FALSE(is_cut(panned(0), panned(16)));
    CHECK_FALSE(is_cut(boxed(panned(0), 1), boxed(panned(2), 0.6)));
    CHECK_FALSE(is_cut(flat(0.5), flat(0.52)));
    CHECK(is_cut(boxed(panned(0), 1), boxed(panned(0, 2), 1)));
    CHECK(is_cut(flat(0), panned(0)));
    CHECK(is_cut(flat(0), flat(1)));
}

TEST_CASE("a download reuses an image of the right shape, and replaces any other") {
    const Texture texture = device().upload(panned(1));
    Image image = panned(0);
    const std::byte* const memory = image.bytes().data();
    device().download(texture, image);
    CHECK(image == panned(1));
    CHECK(image.bytes().data() == memory);
    image = Image(frame_size, 1, SampleType::u8);
    device().download(texture, image);
    CHECK(image == panned(1));
}

TEST_CASE("any size and type of frame, and what is refused") {
    FrameInterpolator interpolator(device());
    CHECK_THROWS_WITH(rendered(interpolator, 0), mentions("two frames"));
    const Image first = interpolator.run(panned(0), panned(3), 0.5);
    for (const Size size : {Size{1, 1}, Size{130, 3}})
        CHECK(interpolator.run(Image(size, 1, SampleType::u16), Image(size, 3, SampleType::u8), 0.5) ==
              Image(size, 3, SampleType::u16));
    CHECK_THROWS_WITH(interpolator.push(device().upload(first)), mentions("differ in size"));
    CHECK_THROWS_WITH(rendered(interpolator, 0.5), mentions("130x3"));
    CHECK(interpolator.run(panned(0), panned(3), 0.5) == first);
}

} // namespace parallax::test
