#include "gpu/context.hpp"
#include "stereo/scenes.hpp"
#include "stereo/tiling.hpp"
#include "stereo/windows.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"

#include <utility>

using namespace parallax;
using namespace parallax::test;

namespace {

constexpr std::size_t mebibyte = 1 << 20;

bool has_optimiser(const StereoOptions& options) {
    return !std::holds_alternative<std::monostate>(std::get<VolumeMatcher>(options.matcher).optimiser);
}

} // namespace

TEST_CASE("a memory limit is kept, and leaves no seam") {
    for (auto [name, options] : all_matchers({0, 24})) {
        if (name == "bm")
            continue;
        CAPTURE(name);
        const StereoScene scene =
            square_before_wall(has_optimiser(options) ? Size{151, 221} : Size{59, 71}, 14, 4);
        StereoPipeline pipeline(device(), options);
        const Image whole = pipeline.run(scene.left, scene.right, {true}).disparity;
        options.memory_limit = pipeline.gpu_memory_bytes() * 4 / 5;
        pipeline.set_options(options);
        const Image banded = pipeline.run(scene.left, scene.right, {true}).disparity;
        CHECK(pipeline.gpu_memory_bytes() <= options.memory_limit);
        if (has_optimiser(options))
            CHECK(share_within(banded, whole, 0.5F) > 0.99);
        else
            CHECK(banded == whole);
    }
}

TEST_CASE("a driver's limit on buffers cuts a volume along both axes") {
    const StereoScene scene = square_before_wall({211, 151}, 14, 4);
    StereoOptions options;
    options.matcher = GENERATE(VolumeMatcher{.optimiser = SemiGlobalMatching()},
                               VolumeMatcher{.aggregation = GuidedAggregation()});
    options.range = {0, 32};
    gl::Capabilities& capabilities = gpu::Context::of(device(Path::core))->capabilities;
    StereoPipeline pipeline(device(Path::core), options);
    const Image whole = pipeline.run(scene.left, scene.right).disparity;

    const std::size_t usual = std::exchange(capabilities.max_storage_block_bytes, mebibyte);
    const stereo::Tiling tiling =
        stereo::plan_tiling(capabilities, std::get<VolumeMatcher>(options.matcher), options.range,
                            scene.left.size(), options.memory_limit, 0);
    const Image tiled = pipeline.run(scene.left, scene.right).disparity;
    capabilities.max_storage_block_bytes = usual;
    CHECK(tiling.across.count() > 1);
    CHECK(tiling.down.count() > 1);
    CHECK(share_within(tiled, whole, 0.25F) > (has_optimiser(options) ? 0.995 : 0.9999));
}

TEST_CASE("volumes past 4 GiB are planned within OpenGL's least limits, and tiles cover them once") {
    constexpr Size size{3840, 2160};
    const int count = GENERATE(512, 2048);
    for (const auto& [name, options] : all_matchers({0, count})) {
        const auto* matcher = std::get_if<VolumeMatcher>(&options.matcher);
        if (!matcher)
            continue;
        CAPTURE(name, count);
        const stereo::Tiling tiling =
            stereo::plan_tiling(gpu::Context::of(device(Path::core))->capabilities, *matcher, options.range,
                                size, 2048 * mebibyte, 400 * mebibyte);
        std::size_t decided = 0;
        bool all_covered = true;
        for (int index = 0; index < tiling.count(); ++index) {
            const auto [covered, kept] = tiling.tile(index);
            decided += kept.size.area();
            const glm::ivec2 offset = kept.origin - covered.origin;
            all_covered &= offset.x >= 0 && offset.x + kept.size.width <= covered.size.width &&
                           offset.y >= 0 && offset.y + kept.size.height <= covered.size.height;
        }
        CHECK(all_covered);
        CHECK(decided == ceil_div(size, matcher->stride).area());
    }
}

TEST_CASE("a row of cells never needs more workgroups than OpenGL guarantees") {
    gl::Capabilities capabilities = gpu::Context::of(device(Path::core))->capabilities;
    capabilities.max_storage_block_bytes = 2047 * mebibyte;
    const stereo::Tiling tiling = stereo::plan_tiling(capabilities, {.aggregation = GuidedAggregation{13}},
                                                      {0, 2048}, {16384, 2}, 4096 * mebibyte, 0);
    const stereo::VolumeShape shape{tiling.tile(0).covered, {0, 2048}};
    CHECK(stereo::WideWindow(shape, stereo::down_columns, 2, 13).extent.x <= 65535 * 256);
}

TEST_CASE("a scan as long as a texture can be is complete") {
    const StereoScene scene = wall(GENERATE(Size{16384, 3}, Size{12, 8191}), 2);
    StereoOptions options;
    options.range = {0, 24};
    CHECK(share_within(StereoPipeline(device(), options).run(scene.left, scene.right).disparity, scene.truth,
                       1) > 0.99);
}

TEST_CASE("a limit that nothing fits is refused, and the pipeline stays usable") {
    const StereoScene scene = wall({301, 201}, 3);
    StereoOptions options(GENERATE(StereoMethod::bm, StereoMethod::bp));
    options.range.count = 2048;
    options.memory_limit = 5 * mebibyte / 2;
    StereoPipeline pipeline(device(), options);
    CHECK_THROWS_WITH(pipeline.run(scene.left, scene.right), mentions("memory limit"));
    CHECK(pipeline.gpu_memory_bytes() == 0);
    pipeline.set_options(all_matchers({0, 24}).front().options);
    CHECK(share_within(pipeline.run(scene.left, scene.right).disparity, scene.truth, 1) > 0.99);
}

// Hidden, since it takes minutes in software: test_stereo "[large]".
TEST_CASE("4K with more than 4 GiB of cells finishes within 2 GiB", "[.large]") {
    const StereoScene scene = square_before_wall({3840, 2160}, 500, 420);
    for (auto [name, options] : all_matchers({0, 528})) {
        CAPTURE(name);
        options.memory_limit = 2048 * mebibyte;
        StereoPipeline pipeline(device(), options);
        CHECK(share_within(pipeline.run(scene.left, scene.right).disparity, scene.truth, 1) > 0.95);
        CHECK(pipeline.gpu_memory_bytes() <= options.memory_limit);
    }
}
