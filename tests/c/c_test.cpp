// The C API gives the bits of the C++ one, and turns every failure into a status.
#include "support/catch.hpp"
#include "support/gpu.hpp"
#include "support/waves.hpp"

#include <parallax/engine.hpp>
#include <parallax/options.hpp>
#include <parallax/parallax.h>
#include <parallax/version.hpp>
#include <parallax/video.hpp>

#include <algorithm>
#include <thread>

using namespace parallax;

namespace {

constexpr Size size{67, 45};

Image pattern(double shift) {
    const test::Waves waves(1);
    return test::painted(size, [&](int x, int y) { return waves(x - shift, y); });
}

parallax_frame frame_of(const Image& image) {
    return {.struct_size = sizeof(parallax_frame),
            .data = image.bytes().data(),
            .width = image.width(),
            .height = image.height(),
            .format = PARALLAX_F32};
}

struct Output {
    explicit Output(int channels) : image(size, channels, SampleType::f32) {}
    Image image;
    const parallax_buffer buffer{image.bytes().data(), image.bytes().size()};
};

template <class Handle>
using Owned = std::unique_ptr<Handle, void (*)(Handle*)>;

Owned<parallax_options> options_from(parallax_status (*create)(parallax_options**),
                                     const Settings& settings) {
    parallax_options* options = nullptr;
    REQUIRE(create(&options) == PARALLAX_OK);
    for (const auto& [key, value] : settings)
        REQUIRE(parallax_options_set(options, key.c_str(), value.c_str()) == PARALLAX_OK);
    return {options, parallax_options_destroy};
}

bool refused(parallax_status status, std::string_view phrase,
             parallax_status wanted = PARALLAX_INVALID_ARGUMENT) {
    UNSCOPED_INFO(parallax_message());
    return status == wanted && std::string_view(parallax_message()).find(phrase) != std::string_view::npos;
}

void keep_finding(const parallax_finding* finding, void* findings) {
    Finding& kept = (*static_cast<std::map<std::string, Finding>*>(findings))[finding->code];
    kept = {.warning = finding->warning != 0, .text = finding->text};
    for (std::size_t i = 0; i < finding->number_count; ++i)
        kept.numbers[finding->number_names[i]] = finding->numbers[i];
}

struct Fixture {
    Fixture() {
        parallax_engine* made = nullptr;
        REQUIRE(parallax_engine_create(0, keep_finding, &findings, &made) == PARALLAX_OK);
        engine.reset(made);
    }

    const Settings fast{{"preset", "fast"}};
    const Settings blocks{{"method", "bm"}, {"disparities", "16"}, {"refine", "none"}};
    const Owned<parallax_options> flow_options = options_from(parallax_flow_options_create, fast);
    const Owned<parallax_options> stereo_options = options_from(parallax_stereo_options_create, blocks);
    const Image a = pattern(0);
    const Image b = pattern(-4);
    parallax_frame first = frame_of(a);
    parallax_frame second = frame_of(b);
    Output flow{2};
    Output map{1};
    std::map<std::string, Finding> findings;
    Owned<parallax_engine> engine{nullptr, parallax_engine_destroy};

    parallax_status run_flow() const {
        return parallax_flow(engine.get(), flow_options.get(), &first, &second, &flow.buffer, nullptr,
                             nullptr);
    }
};

} // namespace

TEST_CASE_METHOD(Fixture, "C: frames give the engine's bits") {
    const Engine reference;
    const Output backward(2);
    REQUIRE(parallax_flow(engine.get(), flow_options.get(), &first, &second, &flow.buffer, &backward.buffer,
                          &map.buffer) == PARALLAX_OK);
    const FlowResult flows = reference.flow({view_of(a), view_of(b)}, FlowOptions(Preset::fast),
                                            {.backward = true, .confidence = true});
    CHECK(std::abs(flow.image.at<float>(33, 22) + 4) < 0.2);
    CHECK((flow.image == flows.flow.image() && backward.image == flows.backward.image() &&
           map.image == flows.confidence.image()));

    const Output confidence(1);
    REQUIRE(parallax_stereo(engine.get(), stereo_options.get(), &first, &second, &map.buffer,
                            &confidence.buffer) == PARALLAX_OK);
    const StereoResult maps =
        reference.stereo({view_of(a), view_of(b)}, make_options<StereoOptions>(blocks), {.confidence = true});
    CHECK((map.image == maps.disparity.image() && confidence.image == maps.confidence.image()));

    REQUIRE(parallax_interpolate(engine.get(), flow_options.get(), &first, &second, 0.25, &map.buffer) ==
            PARALLAX_OK);
    CHECK(map.image ==
          reference.interpolate({view_of(a), view_of(b), 0.25}, FlowOptions(Preset::fast)).picture.image());
    CHECK(parallax_version() == version());
}

TEST_CASE_METHOD(Fixture, "C: every member of a frame reaches the engine") {
    const Engine reference;
    const auto expect_as = [&](const FrameView& view) {
        Image picture(size, view.layout == PixelLayout::grey ? 1 : 3, SampleType::u16);
        const parallax_buffer buffer{picture.bytes().data(), picture.bytes().size()};
        REQUIRE(parallax_interpolate(engine.get(), flow_options.get(), &first, &first, 0.5, &buffer) ==
                PARALLAX_OK);
        CHECK(picture == reference.interpolate({view, view}, FlowOptions(Preset::fast)).picture.image());
    };
    constexpr std::ptrdiff_t pitch = 80;
    std::vector<std::uint16_t> samples(3 * pitch * size.height);
    std::ranges::generate(samples, [random = std::mt19937()]() mutable { return random() % 1024; });

    first.format = PARALLAX_U16;
    first.data = &samples[pitch * size.height];
    first.row_stride = -2 * pitch;
    first.black = 100;
    first.white = 900;
    expect_as({first.data, size, PixelLayout::grey, SampleFormat::u16, {-2 * pitch}, ValueRange{100, 900}});

    first = {sizeof first,
             samples.data(),
             size.width,
             size.height,
             PARALLAX_YUV420,
             PARALLAX_U16,
             2 * pitch,
             0,
             0,
             &samples[7000],
             &samples[4000],
             100,
             PARALLAX_BT709,
             10,
             1};
    expect_as({first.data,
               size,
               PixelLayout::yuv,
               SampleFormat::u16,
               {2 * pitch},
               {},
               {.matrix = YuvFormat::Matrix::bt709,
                .full_range = true,
                .bits = 10,
                .u = first.u,
                .v = first.v,
                .chroma_row_stride = 100}});
}

TEST_CASE_METHOD(Fixture, "C: findings come by callback") {
    REQUIRE(parallax_stereo(engine.get(), stereo_options.get(), &second, &first, &map.buffer, nullptr) ==
            PARALLAX_OK);
    const Finding& swapped = findings.at("swapped");
    CHECK((swapped.warning && swapped.numbers.at("share") > 0.5 &&
           swapped.text.find("swapped") != std::string::npos));
}

TEST_CASE_METHOD(Fixture, "C: a mistake is a status and a message, and the engine goes on") {
    CHECK(refused(parallax_options_set(flow_options.get(), "window", "5"), "window is no option of flow"));
    CHECK(refused(parallax_options_set(flow_options.get(), "patch-size", "99"), "patch-size must be"));
    CHECK(refused(parallax_options_set(nullptr, "preset", "fast"), "options is null"));
    CHECK(refused(parallax_options_set(flow_options.get(), nullptr, "fast"), "key is null"));
    CHECK(refused(parallax_flow_options_create(nullptr), "null"));
    REQUIRE(parallax_options_set(flow_options.get(), "patch-stride", "12") == PARALLAX_OK);
    CHECK(refused(run_flow(), "patch-stride"));
    REQUIRE(parallax_options_set(flow_options.get(), "patch-stride", nullptr) == PARALLAX_OK);

    CHECK(refused(parallax_flow(nullptr, nullptr, &first, &second, &flow.buffer, nullptr, nullptr),
                  "engine is null"));
    CHECK(refused(parallax_flow(engine.get(), nullptr, &first, nullptr, &flow.buffer, nullptr, nullptr),
                  "second is null"));
    CHECK(refused(parallax_stereo(engine.get(), nullptr, &first, &second, nullptr, nullptr),
                  "disparity is null"));
    CHECK(refused(parallax_stereo(engine.get(), flow_options.get(), &first, &second, &map.buffer, nullptr),
                  "options of flow"));
    CHECK(refused(
        parallax_flow(engine.get(), flow_options.get(), &first, &second, &map.buffer, nullptr, nullptr),
        "bytes"));
    const auto refuses_second = [&](auto member, auto value, std::string_view phrase) {
        second.*member = value;
        const parallax_status status = run_flow();
        second = frame_of(b);
        return refused(status, phrase);
    };
    CHECK(refuses_second(&parallax_frame::struct_size, 0U, "second's struct_size"));
    CHECK(refuses_second(&parallax_frame::layout, 7, "second's layout"));
    CHECK(refuses_second(&parallax_frame::format, -1, "format"));
    CHECK(refuses_second(&parallax_frame::width, 66, "66x45"));
    CHECK(refuses_second(&parallax_frame::data, nullptr, "second's data is null"));
    CHECK(refuses_second(&parallax_frame::row_stride, size.width, "counts bytes"));
    CHECK(refuses_second(&parallax_frame::matrix, PARALLAX_BT709, "not YUV"));

    parallax_engine* absent = engine.get();
    CHECK(refused(parallax_engine_create(99, nullptr, nullptr, &absent), "device 99"));
    CHECK(absent == nullptr);
    CHECK(run_flow() == PARALLAX_OK);
}

TEST_CASE("C: each thread has its own message") {
    parallax_options_set(nullptr, "preset", "fast");
    std::string other;
    parallax_status status = PARALLAX_OK;
    std::thread([&] {
        parallax_gl* gl = nullptr;
        status = parallax_gl_create(&gl);
        other = parallax_message();
    }).join();
    CHECK((status == PARALLAX_NO_CONTEXT && other.find("context") != std::string::npos));
    CHECK(parallax_message() == std::string("options is null"));
}

TEST_CASE_METHOD(Fixture, "C: textures give the pipelines' bits") {
    Device& device = test::device();
    parallax_gl* made = nullptr;
    REQUIRE(parallax_gl_create(&made) == PARALLAX_OK);
    const Owned<parallax_gl> gl(made, parallax_gl_destroy);
    const std::array textures{device.upload(a), device.upload(b),
                              device.create_texture(size, 2, SampleType::f32),
                              device.create_texture(size, 1, SampleType::f32)};
    const auto id = [&](int index) { return textures.at(index).view().id; };

    for (const char* iterations : {"7", "1"}) {
        REQUIRE(parallax_options_set(flow_options.get(), "search-iterations", iterations) == PARALLAX_OK);
        const auto options =
            make_options<FlowOptions>({{"preset", "fast"}, {"search-iterations", iterations}});
        REQUIRE(parallax_gl_flow(made, flow_options.get(), id(0), id(1), id(2), 0, id(3)) == PARALLAX_OK);
        const FlowImages flows = FlowPipeline(device, options).run(a, b, {.confidence = true});
        CHECK(
            (device.download(textures[2]) == flows.flow && device.download(textures[3]) == flows.confidence));

        REQUIRE(parallax_gl_interpolate(made, flow_options.get(), id(0), id(1), 0.25, id(3)) == PARALLAX_OK);
        CHECK(device.download(textures[3]) == FrameInterpolator(device, options).run(a, b, 0.25));
    }
    REQUIRE(parallax_gl_stereo(made, stereo_options.get(), id(0), id(1), id(3), 0) == PARALLAX_OK);
    CHECK(device.download(textures[3]) ==
          StereoPipeline(device, make_options<StereoOptions>(blocks)).run(a, b).disparity);

    CHECK(refused(parallax_gl_stereo(made, nullptr, id(0), id(1), id(3), 0), "disparities"));
    CHECK(refused(parallax_gl_flow(made, flow_options.get(), id(0), id(1), id(3), 0, 0), "GL_RG32F"));
}
