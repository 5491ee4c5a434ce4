// Whole matchers against ground truth, on the kinds of input that break stereo tools.
#include "stereo/scenes.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"

#include <algorithm>

using namespace parallax;
using namespace parallax::test;

namespace {

StereoImages match(const StereoOptions& options, const StereoScene& scene, Path path = Path::fastest) {
    return StereoPipeline(device(path), options).run(scene.left, scene.right, {.confidence = true});
}

bool all_within(const Image& map, float low, float high) {
    return std::ranges::all_of(map.samples<float>(),
                               [&](float value) { return value >= low && value <= high; });
}

double mean_of(const Image& map, int left, int top, Size part) {
    double sum = 0;
    for (int y = top; y < top + part.height; ++y)
        for (int x = left; x < left + part.width; ++x)
            sum += map.at<float>(x, y);
    return sum / static_cast<double>(part.area());
}

} // namespace

TEST_CASE("every matcher finds a square before a wall, and distrusts what the square hides") {
    const StereoScene scene = square_before_wall({131, 81}, 17, 5);
    for (const auto& [name, options] : all_matchers({0, 24})) {
        CAPTURE(name);
        const auto [disparity, confidence] = match(options, scene);
        CHECK(share_within(disparity, scene.truth, 1) > 0.95);
        CHECK(all_within(confidence, 0, 1));
        // The square starts at x = 46, and hides the 12 pixels before it from the right camera.
        CHECK(mean_of(confidence, 36, 26, {7, 30}) < 0.1);
        CHECK(mean_of(confidence, 95, 26, {20, 30}) > 0.4);
        CHECK(share_within(match(options, scene, Path::core).disparity, disparity, 0.05F) > 0.995);
    }
}

TEST_CASE("every matcher finds shifts anywhere in any range, margins included") {
    const auto [width, shift, range] = GENERATE(table<int, float, DisparityRange>({{101, 5.5F, {0, 24}},
                                                                                   {161, 40, {32, 96}},
                                                                                   {101, -6, {-16, 32}},
                                                                                   {401, 300, {290, 24}},
                                                                                   {101, 30, {0, 37}}}));
    const StereoScene scene = wall({width, 27}, shift);
    for (const auto& [name, options] : all_matchers(range)) {
        CAPTURE(name, shift);
        const Image disparity = match(options, scene).disparity;
        CHECK(share_within(disparity, scene.truth, 1) > 0.97);
        CHECK(mean_of(disparity, width - 50, 4, {40, 19}) == Approx(shift).margin(0.1));
    }
}

TEST_CASE("a narrowed search finds what a full one does, poles 4 pixels wide included") {
    const StereoScene scene = poles_before_wall({331, 97}, {37, 110, 64}, 6);
    const auto on_poles = [&](const Image& map) {
        const auto is_pole = [&](int x, int y) { return scene.truth.at<float>(x, y) > 6; };
        return share_of(map.size(),
                        [&](int x, int y) {
                            return is_pole(x, y) &&
                                   std::abs(map.at<float>(x, y) - scene.truth.at<float>(x, y)) < 1;
                        }) /
               share_of(map.size(), is_pole);
    };
    StereoOptions options(GENERATE(Preset::balanced, Preset::best));
    options.range = {0, 128};
    if (options.learned)
        CHECK(on_poles(match(options, scene).disparity) > 0.8);
    // The rest is about the search, whose memory the network's would hide.
    options.learned = false;
    StereoPipeline pipeline(device(), options);
    const Image narrowed = pipeline.run(scene.left, scene.right, {true}).disparity;
    const std::size_t bytes = pipeline.gpu_memory_bytes();
    CHECK(on_poles(narrowed) > 0.8);
    CHECK(share_within(match(options, scene, Path::core).disparity, narrowed, 0.05F) > 0.995);

    std::get<SemiGlobalMatching>(std::get<VolumeMatcher>(options.matcher).optimiser).search =
        SemiGlobalMatching::Search::full;
    pipeline.set_options(options);
    const Image full = pipeline.run(scene.left, scene.right, {true}).disparity;
    CHECK(share_within(narrowed, full, 0.5F) > 0.99);
    CHECK(bytes < pipeline.gpu_memory_bytes() * 2 / 3);
}

TEST_CASE("a gentle slope comes out without terraces") {
    const StereoScene scene = slanted_wall({241, 41}, 8, 10);
    for (const auto& [name, options] : all_matchers({0, 24})) {
        if (name != "fast" && name != "balanced" && name != "best" && name != "bp")
            continue;
        CAPTURE(name);
        const Image disparity = match(options, scene).disparity;
        double bias = 0;
        for (int x = 30; x < 230; ++x)
            bias += std::abs(mean_of(disparity, x, 4, {1, 33}) - scene.truth.at<float>(x, 0)) / 200;
        CHECK(bias < 0.05);
    }
}

TEST_CASE("a featureless band follows its surroundings") {
    StereoScene scene = wall({161, 81}, 12);
    for (Image* view : {&scene.left, &scene.right})
        std::ranges::fill(
            view->samples<std::uint8_t>().subspan(std::size_t{25} * 161 * 3, std::size_t{30} * 161 * 3), 250);
    StereoOptions options;
    options.range.count = GENERATE(24, 64);
    const auto [disparity, confidence] = match(options, scene);
    CHECK(share_within(disparity, scene.truth, 1) > 0.99);
    CHECK(mean_of(confidence, 0, 31, {161, 18}) == 0);
}

TEST_CASE("a blank sky's noise neither widens the range nor earns confidence") {
    StereoScene scene = wall({241, 141}, 12);
    const DisparityRange clear = StereoPipeline(device()).survey(scene.left, scene.right).range;
    int seed = 0;
    for (Image* view : {&scene.left, &scene.right}) {
        const Image sky = noise_picture({241, 80}, 1, ++seed, 180, 190);
        for (std::size_t i = 0; i < 3 * sky.size().area(); ++i)
            view->samples<std::uint8_t>()[i] = sky.samples<std::uint8_t>()[i / 3];
    }
    StereoOptions options;
    options.range.count = 64;
    const Image confidence = match(options, scene).confidence;
    CHECK(share_of({241, 72}, [&](int x, int y) { return confidence.at<float>(x, y) >= 0.2F; }) < 0.01);
    const DisparityRange found = StereoPipeline(device()).survey(scene.left, scene.right).range;
    CHECK(found.minimum == clear.minimum);
    CHECK(found.count == clear.count);
}

TEST_CASE("any size gives a finite result of that size") {
    const Size size = GENERATE(Size{1, 1}, Size{10, 10}, Size{1024, 16}, Size{16, 1024});
    const StereoScene scene = wall(size, 2);
    for (const auto& [name, options] : all_matchers({0, 24})) {
        CAPTURE(name, size.width, size.height);
        const auto [disparity, confidence] = match(options, scene);
        REQUIRE(disparity.size() == size);
        CHECK(all_within(disparity, 0, 23));
        CHECK(all_within(confidence, 0, 1));
        // Two of ten columns have no match, and one pixel has none at all.
        if (size.area() > 1)
            CHECK(share_within(disparity, scene.truth, 1) > (size.width > 10 ? 0.97 : 0.7));
    }
}

TEST_CASE("horizontal stripes, and a range with no second-best disparity in it, get no confidence") {
    const Image stripes = map_of({64, 40}, [](int, int y) { return y % 6 < 3 ? 0.2F : 0.8F; });
    StereoOptions options;
    CHECK(all_within(match(options, {stripes, stripes}).confidence, 0, 0));
    CHECK(StereoPipeline(device(), options).survey(stripes, stripes).matched == 0);
    options.range = {0, 2};
    CHECK(all_within(match(options, wall({64, 40}, 7)).confidence, 0, 0));
}

TEST_CASE("a result does not depend on what ran before") {
    const StereoScene first = square_before_wall({65, 33}, 9, 3);
    const StereoScene second = wall({90, 41}, 11);
    for (const auto& [name, options] : all_matchers({0, 24})) {
        CAPTURE(name);
        StereoPipeline pipeline(device(), options);
        const StereoImages before = pipeline.run(first.left, first.right, {true});
        const std::size_t bytes = pipeline.gpu_memory_bytes();
        pipeline.run(second.left, second.right, {true});
        pipeline.run(first.right, first.left, {true});
        const StereoImages after = pipeline.run(first.left, first.right, {true});
        CHECK(before.disparity == after.disparity);
        CHECK(before.confidence == after.confidence);
        CHECK(pipeline.gpu_memory_bytes() == bytes);
    }
}

TEST_CASE("identical images have no disparity, and flat ones no confidence") {
    const Image flat = noise_picture({65, 33}, 1, 1, 128, 128);
    for (const auto& [name, options] : all_matchers({0, 24})) {
        CAPTURE(name);
        CHECK(all_within(match(options, wall(flat.size(), 0)).disparity, 0, 0));
        const auto [disparity, confidence] = match(options, {flat, flat});
        CHECK(all_within(disparity, 0, 0));
        CHECK(all_within(confidence, 0, 0));
    }
}

TEST_CASE("without fill, holes are unknown, and they are what fill gives no confidence") {
    const StereoScene scene = square_before_wall({131, 81}, 11, -1);
    for (auto [name, options] : all_matchers({-8, 24})) {
        CAPTURE(name);
        const Image confidence = match(options, scene).confidence;
        options.refinement.fill.reset();
        const Image sparse = match(options, scene).disparity;
        const auto hole = [&](int x, int y) { return sparse.at<float>(x, y) == unknown; };
        CHECK(share_of(sparse.size(), hole) > 0.02);
        CHECK(share_of(sparse.size(),
                       [&](int x, int y) { return hole(x, y) && confidence.at<float>(x, y) != 0; }) == 0);
        CHECK(share_within(sparse, scene.truth, 1) > 0.85);
    }
}

TEST_CASE("stages combine freely") {
    const StereoScene scene = square_before_wall({131, 81}, 17, 5);
    StereoOptions options;
    options.range = {-3, 27};
    options.matcher =
        GENERATE(VolumeMatcher{BirchfieldTomasiCost(), BoxAggregation{3}, SemiGlobalMatching{.paths = 8}},
                 VolumeMatcher{ColourCost(), GuidedAggregation(), BeliefPropagation(), 2},
                 VolumeMatcher{ColourGradientCost(), BilateralAggregation{5}, SemiGlobalMatching(), 2});
    CHECK(share_within(match(options, scene).disparity, scene.truth, 1) > 0.95);
}

TEST_CASE("a survey finds the range, and notices what does not fit") {
    StereoPipeline pipeline(device());
    const auto survey = [&](const Image& left, const Image& right) {
        return pipeline.survey(device().upload(left), device().upload(right));
    };
    const StereoScene scene = square_before_wall({701, 201}, 200, 60);

    const RangeSurvey found = survey(scene.left, scene.right);
    CHECK(found.range.minimum == 0);
    CHECK(found.range.count > 200);
    CHECK(found.range.count < 260);
    CHECK(found.matched > 0.5);
    CHECK(found.negative == 0);
    // The square lies beyond the default 128.
    CHECK(found.out_of_range == Approx(0.08).margin(0.03));

    const RangeSurvey swapped = survey(scene.right, scene.left);
    CHECK(swapped.negative > 0.99);
    CHECK(swapped.range.minimum < -200);

    CHECK(survey(scene.left, wall(scene.left.size(), 0, 7).left).matched < 0.1);
    CHECK(survey(noise_picture({1, 1}, 1, 1), noise_picture({1, 1}, 1, 1)).range.count >= 1);
}
