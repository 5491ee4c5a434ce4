// In-between frames through the engine.
#include "engine/support.hpp"
#include "support/gpu.hpp"

#include <parallax/video.hpp>

namespace parallax::test {
namespace {

const FlowOptions fast(Preset::fast);

template <class Sample>
double largest_difference(const Image& a, const Image& b) {
    REQUIRE(a.bytes().size() == b.bytes().size());
    double largest = 0;
    for (std::size_t i = 0; i < a.samples<Sample>().size(); ++i)
        largest =
            std::max(largest, std::abs(static_cast<double>(a.samples<Sample>()[i]) - b.samples<Sample>()[i]));
    return largest;
}

InterpolationResult between(const Image& first, const Image& second, double time,
                            const InterpolationOutputs& outputs = {}) {
    return shared_engine().interpolate({view_of(first), view_of(second), time}, fast, outputs);
}

TEST_CASE("the engine's in-between frame is the interpolator's") {
    const int channels = GENERATE(1, 3);
    const Image first = scene(0, 0, channels);
    const Image second = scene(4, 2, channels);
    const InterpolationResult result = between(first, second, 0.25, {.timing = TimingDetail::total});
    // Halves may round either way.
    CHECK(largest_difference<std::uint8_t>(result.picture.image(),
                                           FrameInterpolator(device(), fast).run(first, second, 0.25)) <= 1);
    CHECK(result.timing.value().children.size() > 2);
    CHECK_THROWS_WITH(between(first, second, 1.5), mentions("time"));
}

TEST_CASE("an in-between frame keeps the frames' layout, format and range") {
    const Image first = scene(0, 0, 4, SampleType::u16, 4095);
    const Image second = scene(4, 0, 4, SampleType::u16, 4095);
    InterpolationPair pair{view_of(first), view_of(second), 0};
    pair.first.layout = pair.second.layout = PixelLayout::bgra;
    const InterpolationResult kept = shared_engine().interpolate(pair, fast);
    CHECK(kept.range == ValueRange{0, 4095});
    Image opaque = first;
    for (std::size_t i = 0; i < frame_size.area(); ++i)
        opaque.samples<std::uint16_t>()[4 * i + 3] = 4095;
    CHECK(kept.picture.image() == opaque);

    const InterpolationResult floats = shared_engine().interpolate(pair, fast, {.format = SampleFormat::f32});
    CHECK(floats.range == ValueRange{0, 1});
    CHECK(floats.picture.image().at<float>(9, 5, 2) == Approx(first.at<std::uint16_t>(9, 5, 2) / 4095.0));

    const InterpolationResult mixed = between(scene(0, 0, 1), second, 0.5);
    CHECK(mixed.picture.channels == 3);
    CHECK(mixed.range == ValueRange{0, 65535});
}

TEST_CASE("samples above a given white are reported where the picture cannot hold them") {
    const Image dim = scene(0, 0, 1, SampleType::u16, 1023);
    const Image bright = scene(2, 0, 1, SampleType::u16, 4095);
    const auto is_clipped = [&](const Image& second, bool full_range) {
        InterpolationPair pair{view_of(dim), view_of(second)};
        pair.first.range = pair.second.range = ValueRange{0, 1023};
        return finding(shared_engine().interpolate(pair, fast, {.full_range = full_range}),
                       Finding::Code::clipped) != nullptr;
    };
    CHECK(is_clipped(bright, true));
    CHECK_FALSE(is_clipped(bright, false));
    CHECK_FALSE(is_clipped(dim, true));
}

TEST_CASE("a stream renders as single calls do, in any order") {
    const std::array frames{scene(0), scene(2), scene(6), scene(0, 0, 3, SampleType::u8, 255, frame_size, 7)};
    InterpolationStream stream(shared_engine(), fast);
    for (const Image& frame : frames)
        stream.submit(view_of(frame));
    for (const std::size_t frame : {1, 2, 1, 0}) {
        stream.render(frame, 0.4);
        const InterpolationResult streamed = stream.collect().value();
        CHECK(same_bytes(streamed.picture, between(frames.at(frame), frames.at(frame + 1), 0.4).picture));
        CHECK((finding(streamed, Finding::Code::cut) != nullptr) == (frame == 2));
    }
    CHECK_THROWS_WITH(stream.render(3, 0.5), mentions("not both held"));
    stream.submit(view_of(frames[0]));
    CHECK_THROWS_WITH(stream.render(0, 0.5), mentions("not both held"));
    stream.restart();
    CHECK_THROWS_WITH(stream.render(3, 0.5), mentions("0 have been submitted"));
}

TEST_CASE("a curved stream bends motion as the interpolator does") {
    InterpolationStream stream(shared_engine(), fast, {}, true);
    FrameInterpolator reference(device(), fast);
    const Texture target = device().create_texture(frame_size, 1, SampleType::u8);
    for (int frame = 0; frame < 6; ++frame) {
        const Image picture = scene(0.5 * frame * frame, 0, 1);
        stream.submit(view_of(picture));
        reference.push(device().upload(picture));
        if (frame < 2)
            continue;
        stream.render(frame - 2, 0.5);
        reference.render(frame - 1.5, target);
        CHECK(largest_difference<std::uint8_t>(stream.collect()->picture.image(),
                                               device().download(target)) <= 1);
    }
}

} // namespace
} // namespace parallax::test
