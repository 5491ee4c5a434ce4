// Every call gives the same result whatever the host's state, and leaves that state as it was.
#include "embedding/host.hpp"
#include "embedding/hostile_state.hpp"
#include "embedding/snapshot.hpp"
#include "gpu/context.hpp"
#include "support/catch.hpp"

#include <parallax/camera.hpp>
#include <parallax/video.hpp>

#include <functional>

namespace parallax::test {
namespace {

/// The host's objects. The confidence is incomplete, so results take both of their routes.
struct Stage {
    Stage() {
        for (const TextureView texture : {flow, disparity})
            glTextureParameteri(texture.id, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        GLuint depth = 0;
        glCreateRenderbuffers(1, &depth);
        glNamedRenderbufferStorage(depth, GL_DEPTH24_STENCIL8, odd_size.width, odd_size.height);
        glNamedFramebufferRenderbuffer(canvas.framebuffer, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                                       depth);
    }

    Snapshot snapshot() const {
        return take_snapshot({first, second, flow, backward, disparity, confidence, picture, screen});
    }

    TextureView first = host_texture(GL_RGB8, odd_size, scene(odd_size, 2, 3));
    TextureView second = host_texture(GL_R8, odd_size, scene(odd_size, 0));
    TextureView flow = host_texture(GL_RG32F, odd_size);
    TextureView backward = host_texture(GL_RG32F, odd_size);
    TextureView disparity = host_texture(GL_R32F, odd_size);
    TextureView confidence = host_texture(GL_R32F, odd_size);
    TextureView picture = host_texture(GL_RGBA8, odd_size);
    TextureView screen = host_texture(GL_SRGB8_ALPHA8, odd_size);
    Canvas canvas{.framebuffer = host_framebuffer(screen), .size = odd_size};
};

/// Makes every kind of call, with `check` after each, and returns the results by name.
std::map<std::string, Image> use_everything(const Stage& stage, const std::function<void()>& check) {
    std::map<std::string, Image> results;
    Device device;
    const auto keep = [&](const std::string& name, TextureView texture) {
        INFO(name);
        check();
        results[name] = device.download(texture);
        check();
    };
    device.set_timing(TimingDetail::passes);

    Image floats(odd_size, 1, SampleType::f32);
    floats.at<float>(32, 26) = -1234.5F;
    keep("uploaded floats", device.upload(floats));
    keep("uploaded colours", device.upload(scene(odd_size, 0, 3)));

    FlowPipeline flow(device, FlowOptions(Preset::fast));
    flow.run(stage.first, stage.second, {stage.flow, stage.backward, stage.confidence});
    keep("flow", stage.flow);
    keep("backward flow", stage.backward);
    keep("flow's confidence", stage.confidence);
    const Download download = device.start_download(stage.flow);
    check();
    flow.push(stage.first, {stage.flow});
    flow.push(stage.second, {stage.flow}, stage.flow);
    keep("pushed flow", stage.flow);

    StereoPipeline stereo(device, small_stereo_options());
    stereo.run(stage.first, stage.second, {stage.disparity, stage.confidence});
    keep("disparity", stage.disparity);
    keep("disparity's confidence", stage.confidence);

    Painter painter(device);
    painter.draw_picture(stage.canvas, stage.first);
    keep("drawn picture", stage.screen);
    painter.draw_arrows(stage.canvas, stage.flow, {.spacing = 10, .scale = 3});
    keep("drawn arrows", stage.screen);
    painter.draw_flow(stage.canvas, stage.flow, 4);
    keep("drawn flow", stage.screen);
    painter.draw_disparity(stage.canvas, stage.disparity, {0, 4});
    keep("drawn disparity", stage.screen);
    painter.draw_confidence(stage.canvas, stage.confidence);
    keep("drawn confidence", stage.screen);

    device.finish();
    CHECK(download.ready());
    results["late flow"] = download.image();
    CHECK(device.collect_timings().size() == 4);

    Rectifier(device, {.ideal = {.cx = 1.5, .cy = -2}}, odd_size, odd_size).run(stage.first, stage.picture);
    keep("rectified picture", stage.picture);

    FrameInterpolator interpolator(device, FlowOptions(Preset::fast));
    for (const TextureView frame : {stage.first, stage.second}) {
        interpolator.push(frame);
        check();
    }
    interpolator.render(0.5, stage.picture);
    keep("interpolated picture", stage.picture);
    CHECK(!interpolator.is_cut_after(0));
    check();
    CHECK(!CutDetector(device).is_cut(stage.first, stage.second, stage.flow));
    check();
    return results;
}

TEST_CASE("hostile state changes no result, and is left as it was") {
    const Profile profile = GENERATE(Profile::core, Profile::compatibility);
    CAPTURE(profile);
    HostContext host(profile);
    const auto expected = use_everything(Stage(), [] {});
    REQUIRE(median_of(expected.at("flow")) == Approx(-2).margin(0.3));
    REQUIRE(median_of(expected.at("disparity")) == Approx(2).margin(0.5));
    REQUIRE((expected.at("late flow") == expected.at("flow")));

    const Stage stage;
    make_state_hostile();
    const Snapshot before = stage.snapshot();
    const auto check = [&] {
        REQUIRE(differences(before, stage.snapshot()) == nothing);
        REQUIRE(host.take_complaints() == nothing);
    };
    check();
    for (const auto& [name, image] : use_everything(stage, check)) {
        INFO(name);
        CHECK((image == expected.at(name)));
    }
    check();
}

TEST_CASE("a call that throws leaves hostile state as it was") {
    HostContext host;
    const Stage stage;
    make_state_hostile();
    const Snapshot before = stage.snapshot();
    Device device;
    device.set_timing(TimingDetail::passes);
    FlowPipeline flow(device, FlowOptions(Preset::fast));
    Painter painter(device);

    CHECK_THROWS_WITH(flow.run(stage.first, stage.second, {stage.disparity}), mentions("GL_RG32F"));
    CHECK_THROWS_WITH(flow.run({987654}, stage.second, {stage.flow}), mentions("not a texture"));
    CHECK_THROWS_WITH(device.upload(scene({5, 5}, 0), stage.second), mentions("does not fit"));
    // A WGL context always has a window.
    if (glCheckNamedFramebufferStatus(0, GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        CHECK_THROWS_WITH(painter.draw_flow({.size = odd_size}, stage.flow, 1), mentions("no window"));

    // Half-way through a run: the first passes fit this limit, and a later one does not.
    gpu::Context::of(device)->capabilities.max_storage_block_bytes = 16;
    CHECK_THROWS_AS(
        StereoPipeline(device, small_stereo_options()).run(stage.first, stage.second, {stage.disparity}),
        Error);

    glResumeTransformFeedback();
    CHECK_THROWS_WITH(flow.run(stage.first, stage.second, {stage.flow}), mentions("transform feedback"));
    CHECK_THROWS_WITH(painter.draw_flow(stage.canvas, stage.flow, 1), mentions("transform feedback"));
    glPauseTransformFeedback();

    CHECK(differences(before, stage.snapshot()) == nothing);
    CHECK(host.take_complaints() == nothing);
}

TEST_CASE("the snapshot notices changes") {
    const HostContext host;
    const Snapshot before = take_snapshot();
    make_state_hostile();
    const std::string changes = differences(before, take_snapshot());
    for (const char* name : {"GL_PACK_ROW_LENGTH: 0 became 512", "GL_SAMPLER_BINDING 19", "GL_VIEWPORT 1",
                             "GL_SHADER_STORAGE_BUFFER_START 2: 0 became 256", "GL_COLOR_WRITEMASK 7"})
        CHECK_THAT(changes, mentions(name));
}

TEST_CASE("the host's own pending error survives a run") {
    const HostContext host;
    const Stage stage;
    glEnable(GL_RGBA);
    Device device;
    FlowPipeline(device, FlowOptions(Preset::fast)).run(stage.first, stage.second, {stage.flow});
    CHECK(glGetError() == GL_INVALID_ENUM);
}

TEST_CASE("a program pipeline keeps its subroutines") {
    HostContext host;
    const Stage stage;
    const char* source = R"(#version 450 core
        subroutine float Choice();
        layout(index = 0) subroutine(Choice) float one() { return 1.0; }
        layout(index = 1) subroutine(Choice) float two() { return 2.0; }
        subroutine uniform Choice choice;
        out float shade;
        void main() { shade = choice(); })";
    GLuint pipeline = 0;
    glCreateProgramPipelines(1, &pipeline);
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT,
                       glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &source));
    glBindProgramPipeline(pipeline);
    Device device;
    Painter painter(device);
    for (const GLuint chosen : {0U, 1U}) {
        glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 1, &chosen);
        painter.draw_picture(stage.canvas, stage.first);
        GLuint found = 2;
        glGetUniformSubroutineuiv(GL_FRAGMENT_SHADER, 0, &found);
        CHECK(found == chosen);
    }
    CHECK(host.take_complaints() == nothing);
}

TEST_CASE("a current program that the host has deleted, or failed to link anew, causes no error") {
    HostContext host;
    const Stage stage;
    const char* source = "#version 450 core\nout gl_PerVertex { vec4 gl_Position; };\n"
                         "void main() { gl_Position = vec4(0); }";
    const GLuint program = glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &source);
    glUseProgram(program);
    if (GENERATE(true, false)) {
        glDeleteProgram(program);
    } else {
        glAttachShader(program, glCreateShader(GL_VERTEX_SHADER));
        glLinkProgram(program);
        host.take_complaints();
    }
    Device device;
    Painter(device).draw_picture(stage.canvas, stage.first);
    CHECK(gl::get_integer(GL_CURRENT_PROGRAM) == 0);
    CHECK(host.take_complaints() == nothing);
}

} // namespace
} // namespace parallax::test
