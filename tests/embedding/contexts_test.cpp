// Missing and unfit contexts, and many contexts and pipelines at once.
#include "embedding/host.hpp"
#include "support/catch.hpp"

#include <parallax/camera.hpp>
#include <parallax/headless.hpp>
#include <parallax/video.hpp>

#include <algorithm>
#include <future>

namespace parallax::test {
namespace {

// ctest also runs this alone, in a process that has never had a context.
TEST_CASE("without a context, a Device throws", "[fresh]") {
    CHECK_THROWS_WITH(Device(), "no OpenGL context is current on this thread");
}

TEST_CASE("an OpenGL ES context is refused") {
    const HostContext host(Profile::es);
    CHECK_THROWS_WITH(Device(), mentions("needs OpenGL 4.5, but the current context is OpenGL ES"));
}

TEST_CASE("every call throws while the context is away or another is current, and works when it is back") {
    HostContext host;
    Device device;
    FlowPipeline flow(device, FlowOptions(Preset::fast));
    StereoPipeline stereo(device, small_stereo_options());
    Painter painter(device);
    Rectifier rectifier(device, {}, odd_size, odd_size);
    FrameInterpolator interpolator(device);
    CutDetector cuts(device);
    const Image image = scene(odd_size, 0);
    const Texture picture = device.upload(image);
    const Texture result = device.create_texture(odd_size, 2, SampleType::f32);
    const Download download = device.start_download(picture);
    std::optional<Texture> abandoned = device.upload(image);

    host.release();
    std::optional<HostContext> other;
    if (GENERATE(false, true))
        other.emplace();
    const auto complaint =
        mentions(other ? "another OpenGL context is current" : "no OpenGL context is current");
    CHECK_THROWS_WITH(device.upload(image, picture), complaint);
    CHECK_THROWS_WITH(device.start_download(picture), complaint);
    CHECK_THROWS_WITH(device.upload(image), complaint);
    CHECK_THROWS_WITH(device.download(picture), complaint);
    CHECK_THROWS_WITH(device.collect_timings(), complaint);
    CHECK_THROWS_WITH(device.finish(), complaint);
    CHECK_THROWS_WITH(download.ready(), complaint);
    CHECK_THROWS_WITH(FlowPipeline(device), complaint);
    CHECK_THROWS_WITH(Painter(device), complaint);
    CHECK_THROWS_WITH(flow.run(picture, picture, {result}), complaint);
    CHECK_THROWS_WITH(flow.push(picture, {result}), complaint);
    CHECK_THROWS_WITH(stereo.run(picture, picture, {result}), complaint);
    CHECK_THROWS_WITH(stereo.survey(picture, picture), complaint);
    CHECK_THROWS_WITH(painter.draw_picture({.size = odd_size}, picture), complaint);
    CHECK_THROWS_WITH(painter.draw_flow({.size = odd_size}, result, 1), complaint);
    CHECK_THROWS_WITH(painter.draw_arrows({.size = odd_size}, result), complaint);
    CHECK_THROWS_WITH(painter.draw_disparity({.size = odd_size}, result, {0, 1}), complaint);
    CHECK_THROWS_WITH(painter.draw_confidence({.size = odd_size}, result), complaint);
    CHECK_THROWS_WITH(stereo.refine(result, picture, result), complaint);
    CHECK_THROWS_WITH(rectifier.run(picture, result), complaint);
    CHECK_THROWS_WITH(interpolator.push(picture), complaint);
    CHECK_THROWS_WITH(interpolator.render(0, result), complaint);
    CHECK_THROWS_WITH(cuts.is_cut(picture, picture, result), complaint);
    abandoned.reset();
    other.reset();

    host.make_current();
    CHECK(median_of(flow.run(image, scene(odd_size, 1)).flow) == Approx(1).margin(0.3));
    CHECK(host.take_complaints() == nothing);
}

TEST_CASE("another context's objects of the same names are neither used nor deleted") {
    const HostContext host;
    std::optional<Device> device(std::in_place);
    std::optional<FlowPipeline> flow(std::in_place, *device, FlowOptions(Preset::fast));
    flow->run(scene(odd_size, 0), scene(odd_size, 1));

    HostContext other;
    std::vector<TextureView> textures(80);
    std::ranges::generate(textures, [] { return host_texture(GL_R8, odd_size); });
    GLuint sampler = 0;
    glCreateSamplers(1, &sampler);
    try {
        flow->run(textures[0], textures[1], {host_texture(GL_RG32F, odd_size)});
        FAIL("the run was accepted");
    } catch (const Error& error) {
        CHECK(error.kind() == Error::Kind::context);
    }
    flow.reset();
    device.reset();
    CHECK(std::ranges::all_of(textures, [](TextureView texture) { return glIsTexture(texture.id); }));
    CHECK(glIsSampler(sampler));
    CHECK(other.take_complaints() == nothing);
}

// NOLINTBEGIN(bugprone-use-after-move,performance-move-const-arg,clang-analyzer-cplusplus.Move)
TEST_CASE("after a move, a Device still works and a pipeline refuses") {
    const HostContext host;
    Device device;
    const Device taken(std::move(device));
    CHECK(&device.info() == &taken.info());

    StereoPipeline stereo(device, small_stereo_options());
    StereoPipeline successor(std::move(stereo));
    const Image left = scene(odd_size, 2);
    const Image right = scene(odd_size, 0);
    CHECK(median_of(successor.run(left, right).disparity) == Approx(2).margin(0.5));
    CHECK_THROWS_WITH(stereo.options(), mentions("moved from"));
    CHECK_THROWS_WITH(stereo.gpu_memory_bytes(), mentions("moved from"));
    CHECK_THROWS_WITH(stereo.run(left, right), mentions("moved from"));
}
// NOLINTEND(bugprone-use-after-move,performance-move-const-arg,clang-analyzer-cplusplus.Move)

TEST_CASE("listing devices, or failing to open one, leaves the host's context current") {
    const HostContext host;
    CHECK(!list_headless_devices().empty());
    CHECK_THROWS_WITH(HeadlessContext(99), mentions("no device 99"));
    CHECK(host.is_current());
}

/// The flows of a short clip, each seeding the next. `between` runs after each push.
template <class Between>
std::vector<Image> follow_clip(Device& device, float speed, Between between) {
    FlowPipeline pipeline(device, FlowOptions(Preset::fast));
    const Texture flow = device.create_texture(odd_size, 2, SampleType::f32);
    std::vector<Image> flows;
    for (int frame = 0; frame < 8; ++frame) {
        const bool has_flow = pipeline.push(device.upload(scene(odd_size, speed * static_cast<float>(frame))),
                                            {flow}, flows.empty() ? TextureView() : flow);
        between();
        if (has_flow)
            flows.push_back(device.download(flow));
    }
    return flows;
}

TEST_CASE("pipelines in one context, and contexts on their own threads, do not affect one another") {
    const HostContext host;
    Device device;
    const std::array speeds{1.0F, -1.5F, 2.0F};
    std::vector<std::future<std::vector<Image>>> threads;
    threads.reserve(speeds.size());
    for (const float speed : speeds)
        threads.push_back(std::async(std::launch::async, [speed] {
            const HeadlessContext context;
            Device own;
            return follow_clip(own, speed, [] {});
        }));

    FlowPipeline other_flow(device, FlowOptions(Preset::fast));
    StereoPipeline other_stereo(device, small_stereo_options());
    for (std::size_t i = 0; i < speeds.size(); ++i) {
        const std::vector<Image> flows = follow_clip(device, speeds[i], [&] {
            other_flow.run(scene(odd_size, 3), scene(odd_size, 0));
            other_stereo.run(scene(odd_size, 3), scene(odd_size, 0));
        });
        REQUIRE(flows.size() == 7);
        CHECK(median_of(flows.back()) == Approx(speeds[i]).margin(0.3));
        CHECK((threads[i].get() == flows));
    }
}

} // namespace
} // namespace parallax::test
