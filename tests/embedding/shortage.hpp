// Running the pipelines while GPU memory is short.
#pragma once

#include "embedding/host.hpp"
#include "support/catch.hpp"

#include <algorithm>
#include <functional>
#include <random>

namespace parallax::test {

inline constexpr const char* flow_advice = "use smaller images or a faster preset";
inline constexpr const char* stereo_advice =
    "lower the memory limit, the count of disparities or the images' size";

/// Whether `work` threw, which it may do only for want of memory and with this advice.
inline bool runs_out(const std::function<void()>& work, const std::string& advice) {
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
inline Pair noise(Size size) {
    Pair pair{Image(size, 1, SampleType::u8), Image(size, 1, SampleType::u8)};
    std::minstd_rand generator;
    std::ranges::generate(pair.first.bytes(), [&] { return static_cast<std::byte>(generator()); });
    std::ranges::copy(pair.first.bytes().subspan(2), pair.second.bytes().begin());
    return pair;
}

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

} // namespace parallax::test
