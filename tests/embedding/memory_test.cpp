// Running out of GPU memory: at every call that can, and for real.
#include "embedding/host.hpp"
#include "embedding/shortage.hpp"
#include "embedding/snapshot.hpp"
#include "support/catch.hpp"
#include "support/spy.hpp"

#include <parallax/video.hpp>

#include <algorithm>
#include <iostream>

namespace parallax::test {
namespace {

/// Fails one of the calls that allocate memory or may be the first to use it. Like Mesa, it has one error
/// flag, which keeps the earliest error.
class ShortDriver {
public:
    explicit ShortDriver(int failing_call) : calls_left_(failing_call) {
        real_get_error = std::exchange(glGetError, get_error);
    }
    ShortDriver(const ShortDriver&) = delete;
    ShortDriver& operator=(const ShortDriver&) = delete;
    ~ShortDriver() { glGetError = real_get_error; }

    bool has_failed() const { return calls_left_ < 0; }

private:
    static GLenum GLAPIENTRY get_error() { return flag ? std::exchange(flag, 0) : real_get_error(); }

    bool fails() {
        if (calls_left_-- != 0)
            return false;
        const GLenum earlier = real_get_error();
        flag = earlier ? earlier : GL_OUT_OF_MEMORY;
        return true;
    }

    static inline PFNGLGETERRORPROC real_get_error = nullptr;
    static inline GLenum flag = 0;
    int calls_left_;
    Spies<glTextureStorage2D, glTextureStorage3D, glNamedBufferStorage, glClearTexSubImage,
          glTextureSubImage2D, glDispatchCompute, glGetTextureImage, glGetNamedBufferSubData>
        spies_{[this] { return fails(); }};
};

struct Failures {
    int reported = 0;
    /// By another try, with the right result.
    int overcome = 0;
};

/// `make` gives a new pipeline, and `run` its result for a pair.
template <class Make, class Run>
Failures fail_every_call(HostContext& host, const std::string& advice, Make make, Run run) {
    const Pair larger = noise({24, 14});
    const Pair smaller = noise({19, 9});
    auto unharmed = make();
    const Image expected_larger = run(unharmed, larger);
    const Image expected = run(unharmed, smaller);
    Failures failures;
    // This also resolves glGetError, which ShortDriver relies on.
    REQUIRE(host.take_complaints() == nothing);
    const Snapshot before = take_snapshot();
    for (int call = 0;; ++call) {
        INFO("call " << call);
        auto pipeline = make();
        const GLenum error_of_host = call % 2 == 0 ? GL_NO_ERROR : GL_INVALID_VALUE;
        if (error_of_host)
            glPointSize(-1);
        bool threw = false;
        {
            const ShortDriver driver(call);
            Image result;
            threw = runs_out([&] { result = run(pipeline, larger); }, advice);
            REQUIRE((threw ? driver.has_failed() : result == expected_larger));
            REQUIRE(glGetError() == error_of_host);
            REQUIRE(glGetError() == GL_NO_ERROR);
            if (!driver.has_failed())
                return failures;
        }
        ++(threw ? failures.reported : failures.overcome);
        if constexpr (requires { pipeline.gpu_memory_bytes(); })
            REQUIRE((pipeline.gpu_memory_bytes() == 0) == threw);
        REQUIRE(std::ranges::count(host.take_complaints(), '\n') == (error_of_host ? 1 : 0));
        REQUIRE(differences(before, take_snapshot()) == nothing);
        REQUIRE(run(pipeline, smaller) == expected);
    }
}

TEST_CASE("flow survives the failure of any allocation") {
    HostContext host;
    Device device;
    const auto make = [&] { return FlowPipeline(device, FlowOptions(Preset::fast)); };
    CHECK(fail_every_call(host, flow_advice, make, [](FlowPipeline& flow, const Pair& pair) {
              return flow.run(pair.first, pair.second, {.confidence = true}).flow;
          }).reported > 20);
}

TEST_CASE("stereo survives the failure of any allocation, and tries a match again") {
    HostContext host;
    Device device;
    const auto make = [&] { return StereoPipeline(device, small_stereo_options()); };
    const Failures failures =
        fail_every_call(host, stereo_advice, make, [](StereoPipeline& stereo, const Pair& pair) {
            stereo.survey(pair.first, pair.second);
            const Image map = stereo.run(pair.first, pair.second, {.confidence = true}).disparity;
            return stereo.refine(map, pair.first, &map);
        });
    CHECK(failures.reported > 40);
    CHECK(failures.overcome > 10);
}

TEST_CASE("interpolation survives the failure of any allocation") {
    HostContext host;
    Device device;
    const auto make = [&] { return FrameInterpolator(device, FlowOptions(Preset::fast)); };
    CHECK(fail_every_call(host, flow_advice, make, [](FrameInterpolator& interpolator, const Pair& pair) {
              return interpolator.run(pair.first, pair.second, 0.5);
          }).reported > 40);
}

TEST_CASE("transfers survive the failure of any allocation") {
    HostContext host;
    CHECK(fail_every_call(
              host, "use smaller images", [] { return Device(); },
              [](Device& device, const Pair& pair) {
                  return device.start_download(device.upload(pair.first)).image();
              })
              .reported > 3);
}

TEST_CASE("a steady frame that ran out of memory cannot be downloaded") {
    HostContext host;
    Device device;
    FlowPipeline flow(device, FlowOptions(Preset::fast));
    const Texture picture = device.upload(scene(odd_size, 0));
    const Texture motion = device.create_texture(odd_size, 2, SampleType::f32);
    flow.run(picture, picture, {motion});
    const ShortDriver driver(0);
    flow.run(picture, picture, {motion});
    CHECK(runs_out([&] { device.download(motion); }, "no room"));
}

TEST_CASE("an allocation leaves each kind of the host's errors pending") {
    const HostContext host;
    Device device;
    const auto survives = [&](GLenum error) {
        device.create_texture(odd_size, 1, SampleType::u8);
        return glGetError() == error && glGetError() == GL_NO_ERROR;
    };
    glEnable(GL_RGBA);
    CHECK(survives(GL_INVALID_ENUM));
    glPointSize(-1);
    CHECK(survives(GL_INVALID_VALUE));
    glBindVertexArray(12345);
    CHECK(survives(GL_INVALID_OPERATION));
    glBindFramebuffer(GL_FRAMEBUFFER, host_framebuffer({}));
    glClear(GL_COLOR_BUFFER_BIT);
    CHECK(survives(GL_INVALID_FRAMEBUFFER_OPERATION));
}

// For a GPU whose memory another process has mostly taken.
TEST_CASE("ever larger runs are right or refused", "[.crowded]") {
    Shortage shortage;
    for (const Size size : {Size{640, 480}, {1920, 1080}, {3840, 2160}, {7680, 4320}}) {
        const Pair pair = noise(size);
        const auto verdict = [](bool ran_out) { return ran_out ? "out of memory" : "done"; };
        std::cout << size.width << 'x' << size.height << ": flow " << verdict(shortage.flow_runs_out(pair))
                  << ", stereo " << verdict(shortage.stereo_runs_out(pair, 512)) << '\n';
    }
}

} // namespace
} // namespace parallax::test
