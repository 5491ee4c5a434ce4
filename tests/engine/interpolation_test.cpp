// In-between frames through the engine.
#include "engine/support.hpp"
#include "support/gpu.hpp"

#include <parallax/retiming.hpp>
#include <parallax/video.hpp>

#include <numeric>
#include <random>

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

TEST_CASE("on request alpha moves with the colours, and keeps its own range") {
    const auto matted = [](int shift) {
        Image picture = scene(shift, 0, 4, SampleType::u16, 4095);
        for (int y = 0; y < picture.height(); ++y)
            for (int x = 0; x < picture.width(); ++x)
                (&picture.at<std::uint16_t>(x, y))[3] = 16 * picture.at<std::uint16_t>(x, y);
        return picture;
    };
    const Image picture = between(matted(0), matted(4), 0.5, {.alpha = true}).picture.image();
    const Image truth = matted(2);
    double error = 0;
    for (int x = 10; x < 30; ++x)
        error += std::abs((&picture.at<std::uint16_t>(x, 20))[3] - (&truth.at<std::uint16_t>(x, 20))[3]);
    CHECK(error / 20 < 0.02 * 65535);
    CHECK(between(scene(0, 0, 3), matted(4), 0.5, {.alpha = true}).picture.channels == 4);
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

TEST_CASE("motion is straight beside an interval of another length") {
    const std::array frames{scene(0, 0, 1), scene(1, 0, 1), scene(5, 0, 1)};
    InterpolationStream stream(shared_engine(), fast, {}, true);
    for (const auto& [frame, time] : {std::pair(0, 0), {1, 1}, {2, 5}})
        stream.submit(view_of(frames.at(frame)), time);
    stream.render(1, 0.5);
    CHECK(same_bytes(stream.collect().value().picture, between(frames[1], frames[2], 0.5).picture));
}

TEST_CASE("any levels of YUV come back as they were") {
    const YuvFormat yuv =
        GENERATE(YuvFormat{.matrix = YuvFormat::Matrix::smpte240m, .bits = 8},
                 YuvFormat{.matrix = YuvFormat::Matrix::bt2020, .bits = 10, .subsampling = {2, 1}},
                 YuvFormat{.full_range = true, .bits = 16, .subsampling = {1, 1}});
    const Size size{7, 5};
    const auto [across, down] = yuv.subsampling;
    const std::size_t count = size.area() + 2 * Size{(6 + across) / across, (4 + down) / down}.area();
    std::mt19937 generator(1);
    std::vector<std::uint8_t> bytes(count * (yuv.bits > 8 ? 2 : 1));
    for (std::size_t i = 0; i < bytes.size(); ++i)
        bytes[i] = generator() % (yuv.bits > 8 && i % 2 == 1 ? 1U << (yuv.bits - 8) : 256);
    InterpolationStream stream(shared_engine(), fast, {.yuv = yuv});
    stream.submit({.data = bytes.data(),
                   .size = size,
                   .layout = PixelLayout::yuv,
                   .format = yuv.bits > 8 ? SampleFormat::u16 : SampleFormat::u8,
                   .yuv = yuv});
    stream.render(0, 0);
    const ResultArray planes = stream.collect().value().picture;
    CHECK(std::ranges::equal(planes.bytes(), std::as_bytes(std::span(bytes))));
}

/// Each picture's number, and the moment that the stream would show for it. Frame n shows `levels[n]`.
std::map<std::size_t, double> moments(const Retiming& retiming, const std::vector<double>& times,
                                      const std::string& levels = {}, std::size_t first = 0) {
    Retimer retimer(retiming, first);
    std::vector<double> submitted;
    std::map<std::size_t, double> found;
    const auto take_due = [&] {
        while (const std::optional<Retimer::Picture> due = retimer.next()) {
            REQUIRE(due->frame + 4 >= submitted.size());
            const double from = submitted.at(due->frame);
            found[due->number] =
                due->share == 0 ? from : std::lerp(from, submitted.at(due->frame + 1), due->share);
        }
    };
    for (std::size_t number = first; number + 1 < times.size(); ++number) {
        const auto level = levels.empty() ? nullptr : std::make_shared<char>(levels.at(number));
        if (retimer.add(times[number], {level.get(), {1, 1}}, level))
            submitted.push_back(times[number]);
        take_due();
    }
    retimer.finish(times.back());
    take_due();
    return found;
}

std::vector<double> values_of(const std::map<std::size_t, double>& moments) {
    std::vector<double> values;
    for (const auto& [number, moment] : moments) {
        REQUIRE(number == values.size());
        values.push_back(std::round(1e6 * moment) / 1e6);
    }
    return values;
}

TEST_CASE("a retimer follows the frames' own times") {
    using Times = std::vector<double>;
    const Times uneven{0, 1, 2, 6, 7, 8};
    CHECK(values_of(moments({.factor = 2}, uneven)) == Times{0, 0.5, 1, 1.5, 2, 4, 6, 6.5, 7});
    CHECK(values_of(moments({.rate = 1.25}, uneven)) == Times{0, 0.8, 1.6, 2.4, 3.2, 4, 4.8, 5.6, 6.4, 7});
    CHECK(values_of(moments({.rate = 0.25}, uneven)) == Times{0, 4});
    CHECK(values_of(moments({.factor = 3}, {0, 1})) == Times{0});
    CHECK_THROWS_WITH(moments({}, {0, 1, 1, 2}), mentions("must rise"));
    CHECK_THROWS_WITH(Retimer({.rate = 0}), mentions("rate"));
}

TEST_CASE("a part of a clip is retimed as the whole is, repeats included") {
    const std::string levels = "AAAKKKUUUUUUUUUUUUUUUUUUUUUUUU__iiiiiisAAA";
    std::vector<double> times(levels.size() + 1);
    std::iota(times.begin(), times.end(), 0);
    const Retiming retiming{.rate = 2.5, .replace_repeats = true};
    const std::map<std::size_t, double> whole = moments(retiming, times, levels);
    CHECK(whole.size() == 105);
    for (const auto& [number, moment] : whole)
        CHECK(moment == Approx(std::min(static_cast<double>(number) / 2.5, 39.0)));
    for (std::size_t first = 1; first + retiming.reach() < levels.size(); ++first) {
        const std::map<std::size_t, double> part = moments(retiming, times, levels, first);
        for (std::size_t number = 3 * (first + retiming.reach()); number < whole.size(); ++number)
            CHECK(part.at(number) == whole.at(number));
    }

    Retimer retimer({});
    for (double time = 0; const char level : levels) {
        const auto memory = std::make_shared<char>(level);
        CHECK(retimer.add(time++, {memory.get(), {1, 1}}, memory));
    }
    retimer.finish();
    CHECK(retimer.repeats().value().numbers == std::map<std::string, double>{{"count", 12}, {"first", 1}});
}

} // namespace
} // namespace parallax::test
