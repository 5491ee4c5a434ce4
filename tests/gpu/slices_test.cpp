// Every pass that may be cut into slices, through the pipelines that use it.
#include "gpu/context.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"

#include <parallax/flow.hpp>
#include <parallax/stereo.hpp>

#include <algorithm>
#include <random>
#include <utility>

using namespace parallax;
using namespace parallax::test;

namespace {

Image noise(unsigned seed) {
    Image image({37, 41}, 1, SampleType::u8);
    std::mt19937 random(seed);
    std::ranges::generate(image.bytes(), [&] { return static_cast<std::byte>(random()); });
    return image;
}

int count_passes(const Timing& tree, std::string_view name) {
    int count = tree.children.empty() && tree.name.find(name) != std::string::npos ? 1 : 0;
    for (const Timing& child : tree.children)
        count += count_passes(child, name);
    return count;
}

template <class Run>
void check_slices(std::initializer_list<std::string_view> passes, Run run) {
    double& budget = gpu::Context::of(device())->operations_per_dispatch;
    device().set_timing(TimingDetail::passes);
    const Image whole = run();
    const double usual = std::exchange(budget, 1e5);
    const Image sliced = run();
    budget = usual;
    device().finish();
    const std::vector<Timing> trees = device().collect_timings();
    device().set_timing(TimingDetail::off);

    CHECK(sliced == whole);
    REQUIRE(trees.size() == 2);
    for (const std::string_view pass : passes) {
        CAPTURE(pass);
        CHECK(count_passes(trees[1], pass) > count_passes(trees[0], pass));
    }
}

Image match(StereoOptions options) {
    options.range = {0, 16};
    return StereoPipeline(device(), options).run(noise(1), noise(2)).disparity;
}

} // namespace

TEST_CASE("a long pass is cut into slices, and its result does not change") {
    check_slices({"motion search", "propagation", "affine fill"},
                 [] { return FlowPipeline(device()).run(noise(1), noise(2)).flow; });
    check_slices({"block matching", "plane fit", "disparity bilateral filter"}, [] {
        StereoOptions options(StereoMethod::bm);
        options.refinement = {.planes = PlaneFit(), .bilateral = DisparityBilateralFilter()};
        return match(options);
    });
    check_slices({"adaptive support weights"}, [] {
        StereoOptions options(StereoMethod::asw);
        options.refinement = {};
        return match(options);
    });
}
