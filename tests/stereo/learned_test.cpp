// The learned refinement as a stage of a whole run.
#include "stereo/scenes.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"

#include <cmath>

using namespace parallax;
using namespace parallax::test;

namespace {

StereoOptions best(bool learned, std::size_t memory_limit = StereoOptions().memory_limit) {
    StereoOptions options(Preset::best);
    options.range = {0, 24};
    options.learned = learned;
    options.memory_limit = memory_limit;
    return options;
}

Image match(const StereoOptions& options, const StereoScene& scene) {
    StereoPipeline pipeline(device(), options);
    Image disparity = pipeline.run(scene.left, scene.right, {true}).disparity;
    CHECK(pipeline.gpu_memory_bytes() <= options.memory_limit);
    return disparity;
}

} // namespace

TEST_CASE("the network sharpens the edges of a coarse match") {
    const StereoScene scene = square_before_wall({131, 83}, 17, 5);
    StereoOptions options(Preset::fast);
    options.range = {0, 24};
    const double wrong = 1 - share_within(match(options, scene), scene.truth, 1);
    options.learned = true;
    CHECK(1 - share_within(match(options, scene), scene.truth, 1) < wrong * 2 / 3);
}

TEST_CASE("the network keeps to the memory limit in bands, which hardly show") {
    const StereoScene scene = square_before_wall({67, 401}, 11, 3);
    const Image whole = match(best(true), scene);
    const Image banded = match(best(true, std::size_t{8} << 20), scene);
    CHECK(banded != whole);
    CHECK(banded != match(best(false, std::size_t{8} << 20), scene));
    CHECK(share_within(banded, whole, 0.25F) > 0.99);
}

TEST_CASE("a memory limit with no room for the network gives the classical result") {
    const StereoScene scene = square_before_wall({131, 83}, 17, 5);
    constexpr std::size_t limit = std::size_t{2} << 20;
    CHECK(match(best(true, limit), scene) == match(best(false, limit), scene));
}

TEST_CASE("the network never takes the memory that the matcher needs") {
    const StereoScene scene = wall({67, 33}, 5);
    StereoOptions options = best(true, std::size_t{3} << 20);
    options.range.count = 128;
    std::get<SemiGlobalMatching>(std::get<VolumeMatcher>(options.matcher).optimiser).paths = 8;
    std::get<VolumeMatcher>(options.matcher).aggregation = BoxAggregation{31};
    CHECK(share_within(match(options, scene), scene.truth, 1) > 0.97);
}

TEST_CASE("the network adds no bias to a shift of whole pixels") {
    const StereoScene scene = wall({131, 41}, GENERATE(1.0F, 20.0F));
    CHECK(share_within(match(best(true), scene), scene.truth, 0.02F) > 0.8);
}

TEST_CASE("without subpixel, the network's disparities are whole") {
    StereoOptions options = best(true);
    options.selection.subpixel = false;
    const Image map = match(options, slanted_wall({131, 41}, 8, 12));
    CHECK(share_of(map.size(), [&](int x, int y) { return std::fmod(map.at<float>(x, y), 1.0F) == 0; }) == 1);
}
