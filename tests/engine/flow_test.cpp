// Flow through the engine, with the ways in and out that stereo and interpolation share.
#include "engine/support.hpp"
#include "support/gpu.hpp"
#include "support/spy.hpp"

#include <epoxy/gl.h>
#include <glm/gtc/packing.hpp>

#include <cstring>

namespace parallax::test {
namespace {

using Code = Finding::Code;

const FlowOptions fast(Preset::fast);
constexpr FlowOutputs everything{.backward = true, .confidence = true};

FlowResult flow_of(const Image& first, const Image& second, const FlowOutputs& outputs = {}) {
    return shared_engine().flow({view_of(first), view_of(second)}, fast, outputs);
}

TEST_CASE("the engine's flow has the pipeline's bits") {
    const auto [channels, type, white] =
        GENERATE(std::tuple{3, SampleType::u8, 255.0F}, std::tuple{1, SampleType::u16, 65535.0F},
                 std::tuple{4, SampleType::f32, 1.0F});
    const Image first = scene(0, 0, channels, type, white);
    const Image second = scene(2, -1, channels, type, white);
    const FlowResult result = flow_of(first, second, everything);
    const FlowImages expected =
        FlowPipeline(device(), fast).run(first, second, {.backward = true, .confidence = true});
    CHECK(result.flow.image() == expected.flow);
    CHECK(result.backward.image() == expected.backward);
    CHECK(result.confidence.image() == expected.confidence);
    CHECK(median(result.flow) == Approx(-2).margin(0.1));
    CHECK(result.findings.empty());
    CHECK(!result.timing);
}

TEST_CASE("an initial flow reaches the pipeline") {
    const Image first = scene(0);
    const Image second = scene(9);
    FlowOptions near = fast;
    near.coarsest_level = near.finest_level;
    Image guess(frame_size, 2, SampleType::f32);
    for (std::size_t i = 0; i < frame_size.area(); ++i)
        guess.samples<float>()[2 * i] = -9;
    const FlowResult result = shared_engine().flow({view_of(first), view_of(second), view_of(guess)}, near);
    CHECK(result.flow.image() == FlowPipeline(device(), near).run(first, second, {.initial = &guess}).flow);
    CHECK(!same_bytes(result.flow, shared_engine().flow({view_of(first), view_of(second)}, near).flow));
    CHECK_THROWS_WITH(shared_engine().flow({view_of(first), view_of(second), view_of(first)}),
                      mentions("initial"));
}

TEST_CASE("a value range is found, or given") {
    const auto [type, white] =
        GENERATE(std::pair{SampleType::u16, 1023.0F}, std::pair{SampleType::f32, 255.0F});
    const Image first = scene(0, 0, 1, type, white);
    const Image second = scene(2, 0, 1, type, white);
    const FlowResult found = flow_of(first, second, everything);
    REQUIRE(finding(found, Code::stretched));
    CHECK(finding(found, Code::stretched)->numbers.at("first_white") == white);
    const FlowResult full =
        flow_of(scene(0, 0, 1, SampleType::f32, 1), scene(2, 0, 1, SampleType::f32, 1), everything);
    CHECK(median(found.confidence) == Approx(median(full.confidence)).margin(0.02));

    FlowPair pair{view_of(first), view_of(second)};
    pair.first.range = pair.second.range = {0, white};
    const FlowResult given = shared_engine().flow(pair, fast);
    CHECK(same_bytes(given.flow, found.flow));
    CHECK(given.findings.empty());

    const FlowResult mixed = flow_of(scene(0, 0, 1), second);
    CHECK(finding(mixed, Code::stretched)->numbers ==
          std::map<std::string, double>{{"first_white", 255}, {"second_white", white}});
}

TEST_CASE("results come as halves, in planes, or in the caller's rows") {
    const Image first = scene(0);
    const Image second = scene(2, 1);
    const Image expected = flow_of(first, second).flow.image();

    const FlowResult halves = flow_of(first, second, {.half = true, .planar = true});
    REQUIRE(halves.flow.bytes().size() == frame_size.area() * 4);
    const auto* const samples = reinterpret_cast<const std::uint16_t*>(halves.flow.memory.get());
    float worst = 0;
    for (std::size_t i = 0; i < 2 * frame_size.area(); ++i) {
        const float exact = expected.samples<float>()[i % frame_size.area() * 2 + i / frame_size.area()];
        worst = std::max(worst,
                         std::abs(glm::unpackHalf1x16(samples[i]) - exact) / std::max(std::abs(exact), 1.0F));
    }
    CHECK(worst <= 1.0F / 1024);

    Image wider({frame_size.width + 5, frame_size.height}, 2, SampleType::f32);
    FlowPair pair{view_of(first), view_of(second)};
    pair.into.flow = destination_in(wider);
    pair.into.flow.row_stride = wider.bytes().size() / frame_size.height;
    CHECK(!shared_engine().flow(pair, fast).flow);
    CHECK(wider.at<float>(74, 42, 1) == expected.at<float>(74, 42, 1));
    CHECK(wider.at<float>(75, 41) == 0);

    pair.into.flow.bytes -= 5 * 8 + 1;
    CHECK_THROWS_WITH(shared_engine().flow(pair, fast), mentions("too few"));
    pair.into = {.backward = destination_in(wider)};
    CHECK_THROWS_WITH(shared_engine().flow(pair, fast), mentions("do not ask"));
}

TEST_CASE("borrowed memory is read where it lies") {
    const Image first = scene(0);
    const Image second = scene(2);
    const FlowResult expected = flow_of(first, second);
    const std::size_t bytes = first.bytes().size();
    const std::shared_ptr<std::byte> memory = shared_engine().borrow(2 * bytes + 1);
    FlowPair pair{view_of(first), view_of(second)};
    pair.first.data = std::memcpy(memory.get() + 1, first.bytes().data(), bytes);
    pair.second.data = std::memcpy(memory.get() + 1 + bytes, second.bytes().data(), bytes);
    CHECK(same_bytes(shared_engine().flow(pair, fast).flow, expected.flow));
    CHECK_THROWS_WITH(shared_engine().borrow(0), mentions("bytes"));
}

TEST_CASE("streams and batches give the bits of single calls") {
    const FlowOptions options(GENERATE(Preset::fast, Preset::balanced));
    // The value range changes on the way, and with it the pyramid of a frame that two pairs share.
    std::vector<Image> frames;
    for (const float white : {1023.0F, 1023.0F, 1023.0F, 1400.0F, 1400.0F})
        frames.push_back(scene(1.5 * static_cast<double>(frames.size()), 0, 1, SampleType::u16, white));
    FlowStream stream(shared_engine(), options, everything);
    std::vector<FlowPair> pairs;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        stream.submit(view_of(frames[i]));
        if (i > 0)
            pairs.push_back({view_of(frames[i - 1]), view_of(frames[i])});
    }
    CHECK(stream.pending() == 4);
    const std::vector<FlowResult> batch = shared_engine().flow_batch(pairs, options, everything);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        const FlowResult single = shared_engine().flow(pairs[i], options, everything);
        const FlowResult streamed = stream.collect().value();
        CHECK(same_bytes(streamed.flow, single.flow));
        CHECK(same_bytes(streamed.backward, single.backward));
        CHECK(same_bytes(streamed.confidence, single.confidence));
        CHECK(same_bytes(batch.at(i).flow, single.flow));
        CHECK((finding(streamed, Code::stretched) != nullptr) == (i % 2 == 0));
    }
    CHECK(!stream.collect());
}

// Each change of size allocates, which flushes. .ci/drivers runs this on Zink, whose fences can pass early.
TEST_CASE("calls in changing sizes repeat their bits", "[fences]") {
    std::vector<std::pair<Image, Image>> pairs;
    std::vector<Image> expected;
    for (const Size size : {Size{64, 48}, Size{65, 40}, Size{99, 70}}) {
        const auto& [first, second] = pairs.emplace_back(scene(0, 0, 3, SampleType::u8, 255, size),
                                                         scene(2, 1, 3, SampleType::u8, 255, size));
        expected.push_back(flow_of(first, second).flow.image());
    }
    int wrong = 0;
    for (int round = 0; round < 100; ++round)
        for (std::size_t i = 0; i < pairs.size(); ++i)
            wrong += flow_of(pairs[i].first, pairs[i].second).flow.image() == expected[i] ? 0 : 1;
    CHECK(wrong == 0);
}

TEST_CASE("a stream reports a cut, and a warm start does not cross it") {
    const std::array frames{scene(0), scene(2), scene(4), scene(0, 0, 3, SampleType::u8, 255, frame_size, 7),
                            scene(-3, 0, 3, SampleType::u8, 255, frame_size, 7)};
    FlowStream stream(shared_engine(), fast, {}, true);
    for (const Image& frame : frames)
        stream.submit(view_of(frame));
    const Image guess = stream.collect()->flow.image();
    const FlowResult warm = stream.collect().value();
    CHECK(warm.findings.empty());
    CHECK(same_bytes(
        warm.flow,
        shared_engine().flow({view_of(frames[1]), view_of(frames[2]), view_of(guess)}, fast).flow));
    CHECK(finding(stream.collect().value(), Code::cut));
    CHECK(same_bytes(stream.collect()->flow, flow_of(frames[3], frames[4]).flow));
}

TEST_CASE("a bad frame fails its own results, and the stream goes on") {
    const Image first = scene(0);
    const Image second = scene(2);
    const Image other_size = scene(0, 0, 3, SampleType::u8, 255, {31, 17});
    FlowStream stream(shared_engine(), fast);
    for (const FrameView& view : {view_of(first), FrameView{.size = frame_size}, view_of(other_size),
                                  view_of(first), view_of(second)})
        stream.submit(view);
    stream.restart();
    stream.submit(view_of(other_size));
    CHECK(stream.pending() == 4);
    CHECK_THROWS_WITH(stream.collect(), mentions("null"));
    CHECK_THROWS_WITH(stream.collect(), mentions("null"));
    CHECK_THROWS_WITH(stream.collect(), mentions("31x17 and 75x43"));
    CHECK(same_bytes(stream.collect()->flow, flow_of(first, second).flow));
}

TEST_CASE("a running stream allocates nothing") {
    const std::array frames{scene(0, 0, 1, SampleType::u16, 4095), scene(2, 0, 1, SampleType::u16, 4095)};
    // An engine of its own, whose thread is idle whenever a result has been collected.
    FlowStream stream(Engine(), fast, everything, true);
    const auto play = [&](int count) {
        for (int i = 0; i < count; ++i) {
            stream.submit(view_of(frames.at(i % 2)));
            stream.collect();
        }
    };
    play(6);
    const Spies<glTextureStorage2D, glTextureStorage3D, glNamedBufferStorage, glCreateProgram> allocations;
    play(20);
    CHECK(allocations.calls() == 0);
}

TEST_CASE("timing comes with the result, and changes nothing") {
    const Image first = scene(0);
    const Image second = scene(2);
    const FlowResult timed = flow_of(first, second, {.timing = TimingDetail::passes});
    CHECK(timed.timing.value().name == "flow total");
    CHECK(timed.timing->children.size() > 1);
    CHECK(same_bytes(timed.flow, flow_of(first, second).flow));
    FlowStream stream(shared_engine(), fast, {.timing = TimingDetail::total});
    stream.submit(view_of(first));
    stream.submit(view_of(second));
    const Timing total = stream.collect()->timing.value();
    CHECK(total.name == "flow total");
    CHECK(total.children.empty());
}

} // namespace
} // namespace parallax::test
