// Running out of GPU memory: at every call that can, and for real.
#include "embedding/host.hpp"
#include "embedding/snapshot.hpp"
#include "support/catch.hpp"
#include "support/skip.hpp"
#include "support/spy.hpp"

#include <parallax/video.hpp>

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <random>

namespace parallax::test {
namespace {

constexpr const char* flow_advice = "use smaller images or a faster preset";
constexpr const char* stereo_advice = "lower the memory limit, the count of disparities or the images' size";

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

/// Whether `work` threw, which it may do only for want of memory and with this advice.
bool runs_out(const std::function<void()>& work, const std::string& advice) {
    try {
        work();
        return false;
    } catch (const Error& error) {
        CHECK(error.kind() == Error::Kind::out_of_memory);
        CHECK_THAT(error.what(), mentions(advice));
        return true;
    }
}

struct Pair {
    Image first;
    Image second;
};

/// Noise that moves 2 pixels to the left, and matches at no other shift.
Pair noise(Size size) {
    Pair pair{Image(size, 1, SampleType::u8), Image(size, 1, SampleType::u8)};
    std::minstd_rand generator;
    std::ranges::generate(pair.first.bytes(), [&] { return static_cast<std::byte>(generator()); });
    std::ranges::copy(pair.first.bytes().subspan(2), pair.second.bytes().begin());
    return pair;
}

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

/// Leaves the process only so much more address space, which is a software renderer's GPU memory.
class AddressSpaceLimit {
public:
    explicit AddressSpaceLimit(rlim_t spare_bytes) {
        getrlimit(RLIMIT_AS, &usual_);
        rlim_t pages = 0;
        std::ifstream("/proc/self/statm") >> pages;
        const rlimit lowered{pages * sysconf(_SC_PAGESIZE) + spare_bytes, usual_.rlim_max};
        setrlimit(RLIMIT_AS, &lowered);
    }
    AddressSpaceLimit(const AddressSpaceLimit&) = delete;
    AddressSpaceLimit& operator=(const AddressSpaceLimit&) = delete;
    ~AddressSpaceLimit() { setrlimit(RLIMIT_AS, &usual_); }

private:
    rlimit usual_{};
};

/// Both pipelines, which must find a pair's shift or run out of memory, and then work as before.
struct Shortage {
    HostContext host;
    Device device;
    FlowPipeline flow{device, FlowOptions(Preset::fast)};
    StereoPipeline stereo{device, small_stereo_options()};
    Pair small = noise(odd_size);
    Image small_flow = flow.run(small.first, small.second).flow;
    Image small_disparity = stereo.run(small.first, small.second).disparity;

    bool flow_runs_out(const Pair& pair) {
        const bool ran_out =
            runs_out([&] { check(flow.run(pair.first, pair.second).flow, -2); }, flow_advice);
        CHECK(glGetError() == GL_NO_ERROR);
        CHECK(flow.run(small.first, small.second).flow == small_flow);
        return ran_out;
    }

    bool stereo_runs_out(const Pair& pair, int count) {
        StereoOptions options = small_stereo_options();
        options.range.count = count;
        stereo.set_options(options);
        const bool ran_out =
            runs_out([&] { check(stereo.run(pair.first, pair.second).disparity, 2); }, stereo_advice);
        CHECK(glGetError() == GL_NO_ERROR);
        stereo.set_options(small_stereo_options());
        CHECK(stereo.run(small.first, small.second).disparity == small_disparity);
        return ran_out;
    }

    static void check(const Image& result, float shift) {
        std::size_t right = 0;
        for (std::size_t i = 0; i < result.size().area(); ++i)
            right += std::abs(result.samples<float>()[i * result.channels()] - shift) < 1 ? 1 : 0;
        CHECK(right > result.size().area() / 100 * 95);
    }
};

// Not part of the whole program's run, since only llvmpipe without a sanitizer can bear the limit.
TEST_CASE("a software renderer really runs out of memory", "[.address-space]") {
    Shortage shortage;
    skip_unless(shortage.device.info().software, "a GPU's memory is not in the address space");
    const Pair pair = noise({8191, 4095});
    // Room for the images and the result, but not for the first scratch. So no pass runs while memory is
    // short, which llvmpipe's compiler would not survive.
    const auto room = [&](int channels) {
        return pair.first.size().area() * (2 + 4 * channels) + (16 << 20);
    };
    {
        const AddressSpaceLimit limit(room(2));
        CHECK(shortage.flow_runs_out(pair));
    }
    const AddressSpaceLimit limit(room(1));
    CHECK(shortage.stereo_runs_out(pair, 16));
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
