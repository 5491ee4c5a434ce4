// What a host's frame loop relies on: no waiting, and nothing that grows.
#include "embedding/host.hpp"
#include "support/catch.hpp"
#include "support/memory.hpp"
#include "support/spy.hpp"

#include <algorithm>
#include <deque>
#include <utility>

namespace parallax::test {
namespace {

/// Drivers hand out names in rising order or reuse them, so none lies far beyond the newest.
int count_objects() {
    std::array<GLuint, 3> newest{};
    glCreateTextures(GL_TEXTURE_2D, 1, &newest.at(0));
    glCreateBuffers(1, &newest.at(1));
    glCreateQueries(GL_TIMESTAMP, 1, &newest.at(2));
    glDeleteTextures(1, &newest.at(0));
    glDeleteBuffers(1, &newest.at(1));
    glDeleteQueries(1, &newest.at(2));
    int count = 0;
    for (GLuint name = 20'000 + *std::max_element(newest.begin(), newest.end()); name > 0; --name)
        count += glIsTexture(name) + glIsBuffer(name) + glIsFramebuffer(name) + glIsQuery(name) +
                 glIsSampler(name) + glIsProgram(name) + glIsShader(name) + glIsVertexArray(name);
    return count;
}

#ifdef __SANITIZE_ADDRESS__
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();

/// The sanitizer keeps freed memory resident, so only its own count tells.
double resident_mebibytes() {
    return static_cast<double>(__sanitizer_get_current_allocated_bytes()) / (1 << 20);
}
#else
double resident_mebibytes() {
    return static_cast<double>(resident_bytes()) / (1 << 20);
}
#endif

TEST_CASE("a steady frame neither waits for the GPU, nor allocates, nor compiles") {
    const HostContext host;
    Device device;
    device.set_timing(TimingDetail::passes);
    FlowPipeline flow(device, FlowOptions(Preset::fast));
    StereoPipeline stereo(device, small_stereo_options());
    Painter painter(device);
    const Texture picture = device.upload(scene(odd_size, 0));
    const Texture motion = device.create_texture(odd_size, 2, SampleType::f32);
    const TextureView disparity = host_texture(GL_R32F, odd_size);
    const Canvas canvas{.framebuffer = host_framebuffer(host_texture(GL_RGBA8, odd_size)), .size = odd_size};
    const auto frame = [&] {
        flow.run(picture, picture, {motion});
        flow.push(picture, {motion});
        flow.push(picture, {motion}, motion);
        stereo.run(picture, picture, {disparity});
        painter.draw_flow(canvas, motion, 1);
        painter.draw_arrows(canvas, motion);
    };
    frame();

    const Spies<glFinish, glClientWaitSync, glGetQueryObjectui64v, glGetTextureImage, glGetTextureSubImage,
                glReadPixels, glGetNamedBufferSubData, glMapNamedBuffer, glMapNamedBufferRange,
                glCreateTextures, glCreateBuffers, glCompileShader, glGetError>
        forbidden;
    frame();
    CHECK(forbidden.calls() == 0);
    device.finish();
    CHECK(forbidden.calls() == 1);
    CHECK(device.collect_timings().size() == 8);
}

TEST_CASE("10,000 frames of changing size leak nothing") {
    HostContext host;
    const TextureView screen = host_texture(GL_RGBA8, {8, 8});
    const Canvas canvas{.framebuffer = host_framebuffer(screen), .size = {8, 8}};
    const int objects_of_host = count_objects();
    const Spies<glFenceSync> fences_made;
    const Spies<glDeleteSync> fences_deleted;
    {
        Device device;
        FlowPipeline flow(device, FlowOptions(Preset::fast));
        StereoPipeline stereo(device, small_stereo_options());
        Painter painter(device);
        std::deque<Download> downloads;
        // Each round of 1000 frames ends at the same size, and the first sees every size. No timing is
        // collected, as a host may forget to.
        device.set_timing(TimingDetail::total);
        const auto play_round = [&] {
            for (int frame = 0; frame < 1000; ++frame) {
                const Size size{9 + frame / 5 % 6, 9 + frame / 30 % 5};
                const Texture picture = device.upload(Image(size, 1, SampleType::u8));
                const Texture motion = device.create_texture(size, 2, SampleType::f32);
                flow.push(picture, {motion});
                if (frame % 25 != 24)
                    continue;
                stereo.run(picture, picture, {device.create_texture(size, 1, SampleType::f32)});
                painter.draw_flow(canvas, motion, 1);
                downloads.push_back(device.start_download(motion));
                if (downloads.size() > 3) {
                    downloads.front().image();
                    downloads.pop_front();
                }
            }
            device.finish();
            return std::tuple{count_objects(), flow.gpu_memory_bytes() + stereo.gpu_memory_bytes()};
        };
        play_round();
        const auto [settled_objects, settled_bytes] = play_round();
        const double settled_memory = resident_mebibytes();
        REQUIRE(settled_objects > objects_of_host);
        // The buffers that uploads pass through are as many as the GPU has been behind, up to this.
        constexpr int upload_backlog = 6;
        for (int round = 2; round < 10; ++round) {
            const auto [objects, bytes] = play_round();
            REQUIRE(objects - settled_objects <= upload_backlog);
            REQUIRE(bytes == settled_bytes);
        }
        CHECK(resident_mebibytes() - settled_memory < 4);
    }
    CHECK(count_objects() == objects_of_host);
    // One for each upload and download.
    CHECK(fences_made.calls() == 10'400);
    CHECK(fences_deleted.calls() == 10'400);
    CHECK(host.take_complaints() == nothing);
}

} // namespace
} // namespace parallax::test
