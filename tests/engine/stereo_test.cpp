// Stereo through the engine: its range, its cameras and its findings.
#include "engine/support.hpp"
#include "support/gpu.hpp"
#include "support/spy.hpp"
#include "support/waves.hpp"

#include <epoxy/gl.h>

namespace parallax::test {
namespace {

using Code = Finding::Code;

constexpr Size size{131, 77};

Image view_at(double disparity, double drop = 0, unsigned seed = 1) {
    return scene(disparity, drop, 3, SampleType::u8, 255, size, seed);
}

StereoOptions searching(int count) {
    StereoOptions options(Preset::fast);
    options.range.count = count;
    return options;
}

StereoOptions automatic() {
    StereoOptions options(Preset::fast);
    options.automatic_range = true;
    return options;
}

StereoResult stereo_of(const Image& left, const Image& right, const StereoOptions& options,
                       const StereoOutputs& outputs = {}, const std::optional<StereoCameras>& cameras = {}) {
    return shared_engine().stereo({view_of(left), view_of(right)}, options, outputs, cameras);
}

/// Its right camera sees everything four rows higher than the left one.
StereoCameras offset_cameras() {
    const Pinhole ideal{100, 110, 65, 38};
    return {{size, size, {{ideal}, no_rotation, ideal}, {{{100, 110, 65, 34}}, no_rotation, ideal}, 50}};
}

TEST_CASE("the engine's disparity has the pipeline's bits") {
    const Image left = view_at(0);
    const Image right = view_at(6);
    const StereoResult result =
        stereo_of(left, right, searching(16), {.confidence = true, .timing = TimingDetail::total});
    const StereoImages expected =
        StereoPipeline(device(), searching(16)).run(left, right, {.confidence = true});
    CHECK(result.disparity.image() == expected.disparity);
    CHECK(result.confidence.image() == expected.confidence);
    CHECK(result.findings.empty());
    CHECK_THAT(result.timing.value().name, mentions("stereo total"));
}

TEST_CASE("an automatic range is the survey's, for a single pair and for each of a stream") {
    const Image left = view_at(0);
    const std::array rights{view_at(5), view_at(30), view_at(5)};
    StereoStream stream(shared_engine(), automatic());
    for (const Image& right : rights)
        stream.submit({view_of(left), view_of(right)});
    for (const Image& right : rights) {
        const StereoResult single = stereo_of(left, right, automatic());
        CHECK(single.range == StereoPipeline(device()).survey(left, right).range);
        CHECK(finding(single, Code::range_found)->numbers.at("count") == single.range.count);
        const StereoResult streamed = stream.collect().value();
        CHECK(same_bytes(streamed.disparity, single.disparity));
        CHECK(streamed.findings.empty() == (&right != rights.data()));
    }
    StereoOptions from_three = automatic();
    from_three.keep_minimum = true;
    from_three.range.minimum = 3;
    const StereoResult kept = stereo_of(left, rights[1], from_three);
    CHECK(kept.range.minimum == 3);
    CHECK(median(kept.disparity) == Approx(30).margin(0.2));
}

TEST_CASE("a stream whose range varies allocates nothing once it has seen the widest") {
    const Image left = view_at(0);
    const std::array rights{view_at(5), view_at(30)};
    StereoStream stream(Engine(), automatic());
    const auto play = [&](int count) {
        std::size_t counts = 0;
        for (int i = 0; i < count; ++i) {
            stream.submit({view_of(left), view_of(rights.at(i % 2))});
            counts ^= stream.collect()->range.count;
        }
        return counts;
    };
    play(4);
    const Spies<glTextureStorage2D, glTextureStorage3D, glNamedBufferStorage, glCreateProgram> allocations;
    CHECK(play(2) != 0);
    CHECK(allocations.calls() == 0);
}

TEST_CASE("what is wrong with a pair is found") {
    const Image left = view_at(0);
    const auto warning_for = [&](const Image& right) {
        const StereoResult result = stereo_of(left, right, searching(16));
        REQUIRE(!result.findings.empty());
        CHECK(result.findings.front().warning);
        return result.findings.front();
    };
    CHECK(warning_for(view_at(-8)).code == Code::swapped);
    CHECK(warning_for(Image(size, 1, SampleType::u8)).code == Code::few_matches);
    const Finding beyond = warning_for(view_at(30));
    CHECK(beyond.code == Code::out_of_range);
    CHECK(beyond.numbers.at("count") > 30);
    const Finding rows = warning_for(view_at(6, 2.5));
    CHECK(rows.code == Code::unrectified);
    CHECK(rows.numbers.at("row_error") == Approx(2.5).margin(0.2));
}

TEST_CASE("the GPU's row match agrees with the CPU's") {
    const Waves waves(2);
    const Size large{421, 203};
    const Image left = painted(large, waves);
    const double drop = GENERATE(0.0, 1.4, -9.0);
    const Image right = painted(large, [&](int x, int y) { return waves(x + 31.5, y + drop); });
    const RowAlignment found =
        stereo_of(left, right, StereoOptions(), {.disparity = false, .pictures = true}).alignment.value();
    const RowAlignment expected = measure_row_alignment(left, right);
    CHECK(found.matches == Approx(expected.matches).epsilon(0.1));
    CHECK(found.error == Approx(expected.error).margin(0.03));
}

TEST_CASE("pictures alone are reported as swapped, with no word on the range") {
    const StereoOutputs pictures{.disparity = false, .pictures = true};
    CHECK(finding(stereo_of(view_at(9), view_at(0), automatic(), pictures), Code::swapped));
    CHECK(stereo_of(view_at(0), view_at(20), searching(4), pictures).findings.empty());
}

TEST_CASE("a map is refined as the pipeline does it, and a sparse one keeps its speckles") {
    const Image left = view_at(0);
    Image map(size, 1, SampleType::f32);
    for (std::size_t i = 0; i < size.area(); ++i)
        map.samples<float>()[i] = i % 7 == 0 ? unknown : static_cast<float>(i % size.width) / 10 - 3;
    const StereoResult dense = shared_engine().refine(map, view_of(left));
    CHECK(dense.range == DisparityRange{-3, 14});
    CHECK(dense.findings.empty());
    StereoOptions options;
    options.refinement = RefineOptions().stages;
    options.range = dense.range;
    CHECK(dense.disparity.image() == StereoPipeline(device(), options).refine(map, left));

    for (std::size_t i = 0; i < size.area(); ++i)
        map.samples<float>()[i] = i % 3 == 0 ? 20 : unknown;
    for (const bool insists : {false, true}) {
        const StereoResult sparse =
            shared_engine().refine(map, view_of(left), {.speckle_if_sparse = insists});
        REQUIRE(finding(sparse, Code::sparse));
        CHECK(finding(sparse, Code::sparse)->warning == insists);
        CHECK((median(sparse.disparity) == 20) != insists);
    }

    CHECK_THROWS_WITH(shared_engine().refine(map, view_of(left), {}, map), mentions("consistency"));
    CHECK_THROWS_WITH(shared_engine().refine(left, view_of(left)), mentions("one channel"));
    CHECK_THROWS_WITH(shared_engine().refine(map, view_of(left), {.disparities = 0}),
                      mentions("disparities"));
    std::ranges::fill(map.samples<float>(), unknown);
    CHECK_THROWS_WITH(shared_engine().refine(map, view_of(left)), mentions("no known pixel"));
}

TEST_CASE("slats and checkerboards do not pass for rows that are apart") {
    const Size large{321, 203};
    const bool checkered = GENERATE(false, true);
    std::minstd_rand generator;
    const auto pattern = [&](int shift) {
        return painted(large, [&](int x, int y) {
            const double wave = std::sin((x + shift) * 0.4) * (checkered ? std::sin(y * 0.4) : 1);
            return 0.5 + 0.3 * std::tanh(3 * wave) + static_cast<double>(generator() % 100) / 4000;
        });
    };
    const Image left = pattern(0);
    const Image right = pattern(6);
    const StereoResult result =
        stereo_of(left, right, StereoOptions(), {.disparity = false, .pictures = true});
    CHECK(!finding(result, Code::unrectified));
    const RowAlignment on_cpu = measure_row_alignment(left, right);
    CHECK((checkered ? on_cpu.error < 0.2 : on_cpu.matches < 20));
}

TEST_CASE("a rig rectifies, and gives the depth and points of the CPU's functions") {
    const StereoCameras cameras = offset_cameras();
    const Image left = view_at(0);
    const Image right = view_at(8, 4);
    const StereoOutputs outputs{
        .confidence = true, .depth = true, .points = true, .least_point_confidence = 0.5F, .pictures = true};
    const StereoResult result = stereo_of(left, right, searching(16), outputs, cameras);
    CHECK(result.warped);
    CHECK(std::ranges::none_of(result.findings, &Finding::warning));
    CHECK(result.right.image() == Rectifier(device(), cameras.rig.right, size, size).run(right));
    CHECK(median(result.depth) == Approx(100 * 50 / 8.0).epsilon(0.02));

    Image depth = depth_from_disparity(result.disparity.image(), cameras.rig);
    const auto agree = [](float a, float b) { return a == b || std::abs(a - b) <= 1e-5F * std::abs(b); };
    const Image given_depth = result.depth.image();
    CHECK(std::ranges::equal(given_depth.samples<float>(), depth.samples<float>(), agree));
    const Image confidence = result.confidence.image();
    std::ranges::transform(depth.samples<float>(), confidence.samples<float>(),
                           depth.samples<float>().begin(),
                           [](float z, float trust) { return trust >= 0.5F ? z : unknown; });
    const std::vector<CloudPoint> cloud = point_cloud(result);
    CHECK(cloud.size() > size.area() / 2);
    CHECK(std::ranges::equal(cloud, point_cloud(depth, result.left.image(), cameras.rig),
                             [&](const CloudPoint& a, const CloudPoint& b) {
                                 return a.colour == b.colour &&
                                        std::ranges::equal(a.position, b.position, agree);
                             }));
}

TEST_CASE("a stream's first pair decides whether the rig is applied") {
    StereoCameras cameras = offset_cameras();
    cameras.rectification_derived = true;
    const Image left = view_at(0);
    const Image level = view_at(8);
    const Image raw = view_at(8, 4);
    const Image too_small = scene(0);
    const bool opens_level = GENERATE(false, true);
    StereoStream stream(shared_engine(), searching(16), {.depth = true}, cameras);
    stream.submit({view_of(too_small), view_of(too_small)});
    stream.submit({view_of(left), view_of(opens_level ? level : raw)});
    stream.submit({view_of(left), view_of(opens_level ? raw : level)});
    CHECK_THROWS_WITH(stream.collect(), mentions("131x77"));
    const StereoResult first = stream.collect().value();
    CHECK(first.warped != opens_level);
    CHECK((finding(first, Code::already_rectified) != nullptr) == opens_level);
    CHECK((finding(first, Code::assumed_rectification) != nullptr) == opens_level);
    CHECK(median(first.disparity) == Approx(8).margin(0.1));
    CHECK(stream.collect()->warped != opens_level);
}

TEST_CASE("stereo refuses outputs that it cannot give") {
    const Image left = view_at(0);
    CHECK_THROWS_WITH(stereo_of(left, left, StereoOptions(), {.depth = true}), mentions("calibration"));
    CHECK_THROWS_WITH(StereoStream(shared_engine(), StereoOptions(), {.disparity = false}),
                      mentions("nothing"));
    CHECK_THROWS_WITH(point_cloud(StereoResult()), mentions("points"));
}

} // namespace
TEST_CASE("a finding says when the memory limit has no room for the network") {
    const auto is_unrefined = [](bool learned, std::size_t mebibytes) {
        StereoOptions options = searching(16);
        options.learned = learned;
        options.memory_limit = mebibytes << 20;
        const StereoResult result = stereo_of(view_at(0), view_at(6), options);
        return std::ranges::count(result.findings, Code::unrefined, &Finding::code) == 1;
    };
    CHECK(is_unrefined(true, 2));
    CHECK_FALSE(is_unrefined(false, 2));
    CHECK_FALSE(is_unrefined(true, 8));
}

} // namespace parallax::test
