#include "gl/capabilities.hpp"
#include "stereo/scenes.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"

using namespace parallax;
using namespace parallax::test;

namespace {

void check_refused(const std::string& cause, const std::function<void(StereoOptions&)>& change) {
    StereoOptions options;
    change(options);
    CHECK_THROWS_WITH(StereoPipeline(device(), options), mentions(cause));
    StereoPipeline pipeline(device());
    CHECK_THROWS_WITH(pipeline.set_options(options), mentions(cause));
    CHECK(pipeline.options() == StereoOptions());
}

void check_refused(const std::string& cause, const VolumeMatcher& matcher) {
    check_refused(cause, [&](StereoOptions& options) { options.matcher = matcher; });
}

} // namespace

TEST_CASE("impossible options are refused by name") {
    using Messages = BeliefPropagation::Messages;
    check_refused("count of disparities", [](StereoOptions& o) { o.range.count = 0; });
    check_refused("count of disparities", [](StereoOptions& o) { o.range.count = 2049; });
    check_refused("minimum disparity", [](StereoOptions& o) { o.range.minimum = -20000; });
    check_refused("uniqueness", [](StereoOptions& o) { o.selection.uniqueness = std::nanf(""); });
    check_refused("window must be odd", [](StereoOptions& o) { o.matcher = BlockMatcher{.window = 8}; });
    check_refused("cap", [](StereoOptions& o) { o.matcher = BlockMatcher{.cap = 64}; });
    check_refused("plane radius", [](StereoOptions& o) { o.refinement.planes = PlaneFit{1}; });
    check_refused("median window", [](StereoOptions& o) { o.refinement.median = WeightedMedian{27}; });
    check_refused("speckle area", [](StereoOptions& o) { o.refinement.speckle = SpeckleRemoval{0}; });
    check_refused("3 to 65 pixels", VolumeMatcher{.cost = CensusCost{{9, 9}}});
    check_refused("window", VolumeMatcher{.aggregation = GuidedAggregation{65}});
    check_refused("stride of 1", VolumeMatcher{.aggregation = AdaptiveAggregation(), .stride = 2});
    check_refused("stride of 2", VolumeMatcher{.diagonal_pooling = true});
    check_refused("4 or 8", VolumeMatcher{.optimiser = SemiGlobalMatching{.paths = 6}});
    check_refused("step_penalty", VolumeMatcher{.optimiser = SemiGlobalMatching{{2, 1}}});
    check_refused("overflow",
                  VolumeMatcher{.optimiser = BeliefPropagation{{1, 2}, 5, 5, Messages::u16, 32768}});
    check_refused("only for 16-bit",
                  VolumeMatcher{.optimiser = BeliefPropagation{{1, 2}, 5, 5, Messages::f32, 10}});
}

TEST_CASE("unsuitable textures are refused with what is needed") {
    constexpr Size size{33, 17};
    Device& gpu = device();
    StereoPipeline pipeline(gpu);
    const Texture picture = gpu.upload(noise_picture(size, 1, 1));
    const Texture smaller = gpu.create_texture({32, 17}, 1, SampleType::f32);
    const Texture map = gpu.create_texture(size, 1, SampleType::f32);
    const Texture other_map = gpu.create_texture(size, 1, SampleType::f32);
    const Texture flow = gpu.create_texture(size, 2, SampleType::f32);

    CHECK_THROWS_WITH(pipeline.run(picture, smaller, {map}), mentions("differ in size"));
    CHECK_THROWS_WITH(pipeline.run(picture, picture, {flow}), mentions("GL_R32F"));
    CHECK_THROWS_WITH(pipeline.run(picture, picture, {smaller}), mentions("must be 33x17"));
    CHECK_THROWS_WITH(pipeline.run(picture, picture, {map, map}), mentions("given twice"));
    CHECK_THROWS_WITH(pipeline.run(picture, picture, {}), mentions("disparity target"));
    CHECK_THROWS_WITH(pipeline.refine(map, picture, other_map), mentions("right image's disparity"));
    CHECK_THROWS_WITH(pipeline.refine(map, picture, map, other_map), mentions("given twice"));
    CHECK_THROWS_WITH(pipeline.refine(flow, picture, map, other_map), mentions("GL_R32F"));
}

TEST_CASE("block matching refuses a picture whose padded scratch is taller than a texture can be") {
    StereoOptions options(StereoMethod::bm);
    options.range.count = 3;
    const Image tall({2, device().info().max_texture_size}, 1, SampleType::u8);
    StereoPipeline pipeline(device(), options);
    // A core-only device holds pictures to OpenGL's minimum, while its scratch has all that the driver
    // allows.
    if (tall.size().height < gl::get_integer(GL_MAX_TEXTURE_SIZE))
        CHECK(pipeline.run(tall, tall).disparity.size() == tall.size());
    else
        CHECK_THROWS_WITH(pipeline.run(tall, tall), mentions("pixels a side"));
}
