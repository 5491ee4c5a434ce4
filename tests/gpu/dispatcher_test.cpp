// The dispatcher, and through it the shader library, the pool and the timer.
#include "gl/framebuffer.hpp"
#include "gpu/dispatcher.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"
#include "support/plane.hpp"

using namespace parallax;
using namespace parallax::test;
using gpu::reads, gpu::writes;

namespace {

constexpr std::array<gpu::ShaderFile, 5> files{{
    {"prelude.glsl", ""},
    {"step.glsl", "float step_from(float value) { return value + STEP; }\n"},
    {"mirror.comp", R"(#include "step.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
uniform sampler2D source;
uniform float gain;
layout(r32f) uniform writeonly image2D target;
void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy), opposite = max(textureSize(source, 0) - 1 - at, 0);
    imageStore(target, at, vec4(gain * step_from(texelFetch(source, opposite, 0).r)));
})"},
    {"crowded.comp", R"(layout(local_size_x = 1) in;
#define BLOCK(name) layout(std430) buffer name { float value_of_##name; };
BLOCK(A) BLOCK(B) BLOCK(C) BLOCK(D) BLOCK(E) BLOCK(F) BLOCK(G) BLOCK(H)
#if NINTH
layout(r32f) uniform readonly image2D ninth;
#endif
void main() {
    value_of_A = value_of_B + value_of_C + value_of_D + value_of_E + value_of_F + value_of_G + value_of_H;
#if NINTH
    value_of_B = imageLoad(ninth, ivec2(0)).r;
#endif
})"},
    {"broken.comp", "#include \"step.glsl\"\n\n\nnonsense here;\n"},
}};

struct DispatchRig {
    HeadlessContext& current = test::context();
    gpu::Context context{{}, files};
    gpu::Pool pool;
    Plane<float> ramp{{301, 203}, [](glm::ivec2 p) { return static_cast<float>(p.x + 1000 * p.y); }};
    gl::Texture input = to_texture(ramp);

    /// Each pass reads what the last wrote, from the far side, into memory that the one before read.
    Plane<float> run(int passes) {
        gpu::Dispatcher gpu(context, pool, {"run"});
        const auto group = gpu.scope({"level", 3, ramp.size});
        gpu::TextureLease last;
        for (int pass = 0; pass < passes; ++pass) {
            gpu::TextureLease next = gpu.texture(GL_R32F, ramp.size);
            gpu.dispatch({.label = "mirror",
                          .shader = "mirror.comp",
                          .defines = {{"STEP", 1 + pass % 2}},
                          .resources = {reads<gl::TextureRef>("source", last ? last : input.ref()),
                                        writes("target", next)},
                          .uniforms = {{"gain", 1.0F}},
                          .extent = ramp.size});
            last = std::move(next);
        }
        return to_plane<float>(last);
    }

    std::vector<Timing> timings() {
        glFinish();
        return context.timer.collect();
    }
};

} // namespace

TEST_CASE("a chain of passes sees each other's results, in two reused textures") {
    DispatchRig rig;
    CHECK(agreement(rig.run(40), rig.ramp, [](float result, float start) { return result == start + 60; }) ==
          1);
    CHECK(rig.pool.bytes() == 2 * rig.ramp.size.area() * sizeof(float));
}

TEST_CASE("the pool frees only what is not leased, and can poison what it hands out") {
    DispatchRig rig;
    rig.pool.set_poisoning(true);
    const gpu::TextureLease texture = rig.pool.texture({GL_R32F, {5, 5}});
    rig.pool.buffer(64);
    CHECK(rig.pool.bytes() == 164);
    rig.pool.release();
    CHECK(rig.pool.bytes() == 100);
    CHECK(std::isnan(to_plane<float>(texture)({4, 4})));
}

TEST_CASE("a faulty pass is named, and leaves no timing behind") {
    DispatchRig rig;
    rig.context.timer.set_detail(TimingDetail::passes);
    const auto dispatch = [&](gpu::Name shader, std::initializer_list<gpu::Uniform> uniforms,
                              int operations = 0) {
        gpu::Dispatcher gpu(rig.context, rig.pool, {"run"});
        gpu.dispatch(
            {.label = "faulty",
             .shader = shader,
             .defines = {{"STEP", 1}},
             .resources = {reads("source", rig.input.ref()), writes("target", gpu.texture(GL_R32F, {1, 1}))},
             .uniforms = uniforms,
             .extent = 1,
             .operations = operations});
    };
    device(); // Its debug callback lets compiler errors pass.
    CHECK_THROWS_WITH(dispatch("mirror.comp", {}), mentions("not given its gain"));
    CHECK_THROWS_WITH(dispatch("mirror.comp", {{"gain", 1}}), mentions("another type"));
    CHECK_THROWS_WITH(dispatch("mirror.comp", {{"gain", 1.0F}}, 100), mentions("work_group"));
    CHECK_THROWS_WITH(dispatch("absent.comp", {}), mentions("absent.comp"));
    CHECK_THROWS_WITH(dispatch("broken.comp", {}),
                      mentions("2 = broken.comp") && (mentions(":4(") || mentions("(4)")));
    CHECK(rig.timings().empty());
}

TEST_CASE("no kernel may have more than eight images and storage blocks together") {
    DispatchRig rig;
    const auto compile = [&](int ninth) {
        return rig.context.shaders.kernel("crowded.comp", std::array{gpu::Define{"NINTH", ninth}}).parameters;
    };
    CHECK(compile(0).size() == 8);
    CHECK_THROWS_WITH(compile(1), mentions("crowded.comp has more images and storage blocks"));
}

TEST_CASE("the timer records as much as it is asked to") {
    DispatchRig rig;
    rig.run(2);
    CHECK(rig.timings().empty());

    rig.context.timer.set_detail(TimingDetail::total);
    rig.run(2);
    rig.context.timer.set_detail(TimingDetail::passes);
    rig.run(2);
    const std::vector<Timing> trees = rig.timings();
    REQUIRE(trees.size() == 2);
    CHECK(trees[0].children.empty());
    const Timing& level = trees[1].children.at(0);
    CHECK(level.name == "level 3 (301x203)");
    REQUIRE(level.children.size() == 2);
    CHECK(level.children[0].milliseconds + level.children[1].milliseconds <= level.milliseconds);
    CHECK(level.milliseconds <= trees[1].milliseconds);
    CHECK_THAT(to_string(trees[1]), mentions("100.0 %  run\n") && mentions("%      mirror\n"));
    CHECK(rig.timings().empty());
}

TEST_CASE("passes are still timed after a framebuffer has been used") {
    DispatchRig rig;
    const gl::Texture canvas({GL_RGBA8, {8, 8}});
    constexpr std::array<float, 4> black{};
    glClearNamedFramebufferfv(gl::Framebuffer(canvas.ref()).id(), GL_COLOR, 0, black.data());
    rig.run(1);
    rig.context.timer.set_detail(TimingDetail::passes);
    rig.run(1);
    // No dispatch on any device is over within half a microsecond.
    CHECK(rig.timings().at(0).children.at(0).children.at(0).milliseconds > 0.0005);
}

TEST_CASE("uncollected timings do not pile up") {
    DispatchRig rig;
    rig.context.timer.set_detail(TimingDetail::total);
    for (std::size_t run = 0; run < gpu::Timer::max_uncollected_trees + 10; ++run)
        const gpu::Dispatcher empty(rig.context, rig.pool, {"run"});
    CHECK(rig.timings().size() == gpu::Timer::max_uncollected_trees);
}

TEST_CASE("devices are listed without disturbing the current context") {
    const std::string renderer = device().info().renderer;
    const std::vector<HeadlessDevice> devices = list_headless_devices();
    CHECK(devices.at(0).renderer == renderer);
    CHECK(std::ranges::is_sorted(devices, {}, &HeadlessDevice::software));
    CHECK_THROWS_WITH(HeadlessContext(99), mentions("no device 99"));
    CHECK(Device().info().renderer == renderer);
}
