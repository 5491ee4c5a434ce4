// The whole pipeline, through the public API, on the inputs that break flow tools.
// llvmpipe compiles each shader anew for each way in which the sides of its images are powers of two, and the
// network has many shaders. So most sizes here are no power of two at any level.
#include "flow/scenes.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"

#include <parallax/flow.hpp>

#include <glm/geometric.hpp>

using namespace parallax;
using namespace parallax::test;
using glm::ivec2, glm::vec2;

#define ANY_PRESET GENERATE(Preset::fast, Preset::balanced, Preset::best)

namespace {

struct Pair {
    Pair(Size size, const Motion& motion, unsigned seed = 0) : Pair(moving_texture(size, motion, seed)) {}
    explicit Pair(const std::array<Plane<float>, 2>& frames, SampleType type = SampleType::u8,
                  int channels = 1)
        : first(to_image(frames[0], type, channels)), second(to_image(frames[1], type, channels)) {}

    Image first, second;
};

FlowImages run(const FlowOptions& options, const Pair& pair, const FlowRequest& request = {},
               Path path = Path::fastest) {
    return FlowPipeline(device(path), options).run(pair.first, pair.second, request);
}

Plane<float> values_of(const Image& image) {
    return {image.size(), [&](ivec2 p) { return image.at<float>(p.x, p.y); }};
}

float mean_in(const Plane<float>& plane, ivec2 corner, Size size) {
    return mean(Plane<float>(size, [&](ivec2 p) { return plane(corner + p); }));
}

/// A square of side 48 at (40, 24) moves 10 px to the right over a still background.
Pair moving_square() {
    const auto frame = [](int left) {
        return Plane<float>({144, 96}, [=](ivec2 p) {
            const ivec2 in_square = p - ivec2(left, 24);
            const bool covered = in_square == glm::clamp(in_square, 0, 47);
            return covered ? texture_at(vec2(in_square), 1) : texture_at(vec2(p), 2);
        });
    };
    return Pair({frame(40), frame(50)});
}

} // namespace

TEST_CASE("a shift of 5.5 px is found, as well at odd sizes as at even ones") {
    const FlowOptions options(ANY_PRESET);
    const Path path = GENERATE(from_range(distinct_paths()));
    const Size size = GENERATE(Size{144, 96}, Size{145, 95});
    const FlowImages result = run(options, Pair(size, shift(5.5F, -2.25F)), {.backward = true}, path);
    CHECK(mean(end_point_errors(result.flow, shift(5.5F, -2.25F))) < 0.125F);
    CHECK(mean(end_point_errors(result.backward, shift(-5.5F, 2.25F))) < 0.125F);
}

TEST_CASE("rotation and zoom are found, also where they leave the frame") {
    const Motion motion = [](vec2 p) { return 0.08F * (p - 80.0F) + 0.05F * vec2(p.y - 60, 80 - p.x); };
    const Plane<float> errors =
        end_point_errors(run(FlowOptions(ANY_PRESET), Pair({161, 121}, motion)).flow, motion);
    CHECK(mean(errors) < 0.25F);
    CHECK(largest(errors) < 4);
}

TEST_CASE("a change of exposure does not matter") {
    auto frames = moving_texture({96, 80}, shift(4, 3));
    for (float& value : frames[1].values)
        value = 0.8F * value + 10;
    CHECK(mean(end_point_errors(run(FlowOptions(ANY_PRESET), Pair(frames)).flow, shift(4, 3))) < 0.25F);
}

TEST_CASE("tiny and thin images give a finite, full-size result") {
    const FlowOptions options(ANY_PRESET);
    const auto [size, u, v] = GENERATE(table<Size, float, float>(
        {{{1, 1}, 0, 0}, {{2, 7}, 0, 0}, {{10, 10}, 1, 0}, {{1024, 16}, 30.5F, 0}, {{16, 1024}, 0, 5.5F}}));
    CAPTURE(size.width, size.height);
    // To the network, whose levels are then one pixel or a row of them, the other sizes are like these.
    if (options.learned && size.width != 2 && size.width != 1024)
        return;
    const FlowImages result = run(options, Pair(size, shift(u, v)), {.backward = true, .confidence = true});
    REQUIRE(result.flow.size() == size);
    CHECK(mean(end_point_errors(result.flow, shift(u, v))) < 0.15F);
    CHECK(mean(end_point_errors(result.backward, shift(-u, -v))) < 0.15F);
    CHECK(is_known(mean(values_of(result.confidence))));
}

TEST_CASE("a result does not depend on what ran before, or on what else is asked for") {
    FlowPipeline pipeline(device(), FlowOptions(ANY_PRESET));
    const Pair a({65, 67}, shift(2, 1));
    const Pair b({90, 70}, shift(-3, 2), 1);
    const FlowRequest everything{.backward = true, .confidence = true};
    const FlowImages before = pipeline.run(a.first, a.second, everything);
    pipeline.run(b.first, b.second, everything);
    const FlowImages after = pipeline.run(a.first, a.second, everything);

    CHECK(before.flow == after.flow);
    CHECK(before.backward == after.backward);
    CHECK(before.confidence == after.confidence);
    CHECK(pipeline.run(a.first, a.second).flow == before.flow);
    CHECK(pipeline.run(a.first, a.second, {.confidence = true}).confidence == before.confidence);
    CHECK(largest(end_point_errors(after.flow, shift(2, 1))) < 1);
}

TEST_CASE("memory is allocated by the first frame only, and follows the size") {
    FlowPipeline pipeline(device(), FlowOptions(ANY_PRESET));
    const auto bytes_after = [&](Size size) {
        const Pair pair(size, shift(1, 1));
        pipeline.run(pair.first, pair.second);
        return pipeline.gpu_memory_bytes();
    };
    const std::size_t bytes = bytes_after({72, 66});
    CHECK(bytes_after({72, 66}) == bytes);
    CHECK(bytes_after({144, 132}) > 3 * bytes);
    CHECK(bytes_after({72, 66}) == bytes);
}

TEST_CASE("large patches give no wild vectors where the motion leaves the frame") {
    FlowOptions options(GENERATE(Preset::fast, Preset::balanced));
    options.patch_size = 16;
    options.patch_stride = 8;
    CHECK(largest(end_point_errors(run(options, Pair({161, 95}, shift(14, -9))).flow, shift(14, -9))) < 2);
}

TEST_CASE("flat and identical images give zero flow, and flat ones no confidence") {
    const FlowOptions options(ANY_PRESET);
    const Plane<float> flat({65, 67}, [level = GENERATE(0.0F, 200.0F)](ivec2) { return level; });
    const FlowImages nothing = run(options, Pair({flat, flat}), {.confidence = true});
    CHECK(largest(end_point_errors(nothing.flow, shift(0, 0))) < 1e-3F);
    CHECK(largest(values_of(nothing.confidence)) < 0.01F);

    const FlowImages still = run(options, Pair({65, 67}, shift(0, 0)), {.confidence = true});
    CHECK(largest(end_point_errors(still.flow, shift(0, 0))) < 0.01F);
    CHECK(mean(values_of(still.confidence)) > 0.95F);
}

TEST_CASE("pixels that a moving square covers get low confidence") {
    const FlowImages result = run(FlowOptions(ANY_PRESET), moving_square(), {.confidence = true});
    const Plane<float> confidence = values_of(result.confidence);
    CHECK(mean_in(confidence, {89, 28}, {8, 40}) < 0.2F);
    CHECK(mean_in(confidence, {52, 36}, {24, 24}) > 0.8F);
    CHECK(mean_in(confidence, {112, 0}, {32, 96}) > 0.8F);
    CHECK(mean_in(end_point_errors(result.flow, shift(10, 0)), {52, 36}, {24, 24}) < 0.2F);
}

TEST_CASE("every sample type and channel count gives the same flow") {
    auto frames = moving_texture({65, 67}, shift(2.5F, 1));
    for (auto& frame : frames)
        std::ranges::transform(frame.values, frame.values.begin(), [](float v) { return std::round(v); });
    const FlowOptions options(GENERATE(Preset::balanced, Preset::best));
    const Image grey = run(options, Pair(frames)).flow;
    const Motion as_grey = [&](vec2 p) {
        const ivec2 at(p);
        return vec2(grey.at<float>(at.x, at.y, 0), grey.at<float>(at.x, at.y, 1));
    };
    using enum SampleType;
    for (const auto& [type, channels] : {std::pair{u8, 4}, {u16, 1}, {u16, 3}, {f32, 1}, {f32, 4}}) {
        CAPTURE(type, channels);
        CHECK(mean(end_point_errors(run(options, Pair(frames, type, channels)).flow, as_grey)) < 0.005F);
    }
}

TEST_CASE("a NaN in a float image stays harmless") {
    Pair pair(moving_texture({65, 67}, shift(2, 1)), SampleType::f32);
    pair.first.at<float>(30, 20) = std::nanf("");
    pair.second.at<float>(10, 10) = unknown;
    CHECK(mean(end_point_errors(run(FlowOptions(ANY_PRESET), pair).flow, shift(2, 1))) < 0.2F);
}

TEST_CASE("an initial flow leads to a motion that is out of reach without it") {
    FlowOptions options(ANY_PRESET);
    options.coarsest_level = options.finest_checked_level = options.finest_level;
    options.random_trials = 0;
    const Pair pair({161, 65}, shift(40, 0));
    Image guess(pair.first.size(), 2, SampleType::f32);
    for (std::size_t i = 0; i < guess.size().area(); ++i)
        guess.samples<float>()[2 * i] = i % 101 == 0 ? unknown : 39.5F;
    CHECK(mean(end_point_errors(run(options, pair, {.initial = &guess}).flow, shift(40, 0))) < 1);
    // The network has a search of its own.
    options.learned = false;
    CHECK(mean(end_point_errors(run(options, pair).flow, shift(40, 0))) > 20);
}

TEST_CASE("a wrong initial flow does no harm") {
    const Pair pair({95, 81}, shift(3, 0));
    Image guess(pair.first.size(), 2, SampleType::f32);
    std::ranges::fill(guess.samples<float>(), GENERATE(30.0F, 5000.0F));
    const Image flow = run(FlowOptions(ANY_PRESET), pair, {.initial = &guess}).flow;
    CHECK(largest(end_point_errors(flow, shift(3, 0))) < 2);
}

TEST_CASE("sensor noise on a flat image earns no confidence") {
    const auto noise = [](unsigned seed) {
        return Plane<float>({95, 65}, [=](ivec2 p) { return 126 + texture_at(97.0F * vec2(p), seed) / 50; });
    };
    const FlowImages result = run(FlowOptions(ANY_PRESET), Pair({noise(1), noise(2)}), {.confidence = true});
    CHECK(mean(values_of(result.confidence)) < 0.1F);
}

TEST_CASE("stripes, along which no motion can be seen, earn little confidence") {
    const vec2 across = GENERATE(vec2(0, 1), vec2(0.6F, 0.8F));
    const auto stripes = [&](float offset) {
        return Plane<float>({95, 65}, [=](ivec2 p) {
            return texture_at({glm::dot(vec2(p), across) + offset, 0});
        });
    };
    const Pair pair({stripes(2), stripes(0)});
    const Preset preset = ANY_PRESET;
    CAPTURE(preset, across.x);
    CHECK(mean(values_of(run(FlowOptions(preset), pair, {.confidence = true}).confidence)) < 0.2F);
}

TEST_CASE("a sharp chessboard, whose squares are blank, earns confidence where its flow is right") {
    const int side = GENERATE(8, 16);
    const auto board = [=](ivec2 motion) {
        return Plane<float>({128, 96}, [=](ivec2 p) {
            const ivec2 square = (p + 2 * side - motion) / side;
            return (square.x + square.y) % 2 == 0 ? 20.0F : 235.0F;
        });
    };
    const Preset preset = ANY_PRESET;
    CAPTURE(preset, side);
    const FlowImages result =
        run(FlowOptions(preset), Pair({board({0, 0}), board({2, 1})}), {.confidence = true});
    const Plane<float> confidence = values_of(result.confidence);
    int right = 0;
    int right_and_sure = 0;
    for (int y = 0; y < 96; ++y)
        for (int x = 0; x < 128; ++x)
            if (std::hypot(result.flow.at<float>(x, y, 0) - 2, result.flow.at<float>(x, y, 1) - 1) < 0.25F) {
                ++right;
                right_and_sure += confidence({x, y}) > 0.5F ? 1 : 0;
            }
    CHECK(right > 128 * 96 / 2);
    CHECK(right_and_sure > right / 2);
}

TEST_CASE("the largest motion bounds the result") {
    FlowOptions options(ANY_PRESET);
    const Pair pair({161, 95}, shift(12, 0));
    options.max_motion = 14;
    CHECK(mean(end_point_errors(run(options, pair).flow, shift(12, 0))) < 0.1F);
    options.max_motion = 5;
    CHECK(largest(end_point_errors(run(options, pair).flow, shift(0, 0))) < 8);
}

TEST_CASE("pushing frames gives what running on each pair does") {
    Device& gpu = device();
    const FlowOptions options(ANY_PRESET);
    FlowPipeline video(gpu, options);
    const Texture flow = gpu.create_texture({65, 67}, 2, SampleType::f32);
    Image previous;
    for (int frame = 0; frame < 4; ++frame) {
        const Image image = Pair(flow.size(), shift(1.5F * static_cast<float>(frame), 0)).first;
        REQUIRE(video.push(gpu.upload(image), {flow}) == (frame > 0));
        if (frame > 0)
            CHECK(gpu.download(flow) == FlowPipeline(gpu, options).run(previous, image).flow);
        previous = image;
    }
    REQUIRE(video.push(gpu.upload(Pair(flow.size(), shift(6, 0)).first), {flow}, flow));
    CHECK(mean(end_point_errors(gpu.download(flow), shift(-1.5F, 0))) < 0.15F);
    video.restart();
    CHECK_FALSE(video.push(gpu.upload(previous), {flow}));
}

TEST_CASE("each option changes the result") {
    const FlowOptions preset(ANY_PRESET);
    const Pair pair = moving_square();
    const Image unchanged = run(preset, pair).flow;
    const auto changes = [&]<class T>(T FlowOptions::*option, T step) {
        FlowOptions options = preset;
        options.*option += step;
        return run(options, pair).flow != unchanged;
    };
    FlowOptions toggled = preset;
    toggled.learned = !preset.learned;
    CHECK(run(toggled, pair).flow != unchanged);
    CHECK(changes(&FlowOptions::finest_level, 1));
    CHECK(changes(&FlowOptions::max_motion, 4.0F));
    // The rest reach the network only through the flow that it refines.
    if (preset.learned)
        return;
    CHECK(changes(&FlowOptions::coarsest_level, 3));
    CHECK(changes(&FlowOptions::finest_checked_level, 1));
    CHECK(changes(&FlowOptions::patch_size, 8));
    CHECK(changes(&FlowOptions::patch_stride, -1));
    CHECK(changes(&FlowOptions::search_iterations, -2));
    CHECK(changes(&FlowOptions::propagation_rounds, 1));
    CHECK(changes(&FlowOptions::random_trials, 3));
    CHECK(changes(&FlowOptions::fill_rounds, 1));
    CHECK(changes(&FlowOptions::fill_samples, 64));
    CHECK(changes(&FlowOptions::refinement_iterations, 2));
    CHECK(changes(&FlowOptions::intensity_weight, 5.0F));
    CHECK(changes(&FlowOptions::gradient_weight, 5.0F));
    CHECK(changes(&FlowOptions::smoothness_weight, 5.0F));
}

TEST_CASE("extreme weights do not make the refinement diverge") {
    FlowOptions options;
    options.intensity_weight = options.gradient_weight = GENERATE(0.0F, 1000.0F);
    options.smoothness_weight = GENERATE(0.0F, 1000.0F);
    options.refinement_iterations = 12;
    CHECK(largest(end_point_errors(run(options, moving_square()).flow, shift(5, 0))) < 15);
    CHECK(mean(end_point_errors(run(options, Pair({65, 67}, shift(2, 1))).flow, shift(2, 1))) < 1);
}

TEST_CASE("bad arguments are refused by name, and the pipeline stays usable") {
    Device& gpu = device();
    FlowPipeline pipeline(gpu);
    const Pair pair({32, 24}, shift(1, 0));
    const Texture first = gpu.upload(pair.first);
    const Texture second = gpu.upload(pair.second);
    const Texture flow = gpu.create_texture({32, 24}, 2, SampleType::f32);
    const Texture small = gpu.create_texture({8, 8}, 2, SampleType::f32);

    CHECK_THROWS_WITH(pipeline.run(first, second, {small}), mentions("32x24"));
    CHECK_THROWS_WITH(pipeline.run(first, second, {first}), mentions("GL_RG32F"));
    CHECK_THROWS_WITH(pipeline.run(first, second, {.flow = flow, .confidence = small}), mentions("GL_R32F"));
    CHECK_THROWS_WITH(pipeline.run(first, second, {flow, flow}), mentions("twice"));
    CHECK_THROWS_WITH(pipeline.run(first, second, {flow}, small), mentions("initial flow"));
    CHECK_THROWS_WITH(pipeline.run(first, TextureView{}, {flow}), mentions("second image"));
    CHECK_THROWS_WITH(pipeline.run(flow, second, {flow}), mentions("grey, RGB or RGBA"));
    CHECK_THROWS_WITH(pipeline.run(pair.first, Image({8, 8}, 1, SampleType::u8)), mentions("32x24 and 8x8"));
    FlowOptions options;
    options.patch_stride = 9;
    CHECK_THROWS_WITH(pipeline.set_options(options), mentions("patch stride"));

    pipeline.run(first, second, {flow});
    CHECK(mean(end_point_errors(gpu.download(flow), shift(1, 0))) < 0.1F);
}
