// Threads, failures of the driver, and what outlives what.
#include "engine/clip.hpp"
#include "engine/core.hpp"
#include "engine/support.hpp"
#include "os/platform.hpp"
#include "support/gpu.hpp"
#include "support/spy.hpp"

#include <future>

namespace parallax::test {
namespace {

const FlowOptions fast(Preset::fast);

TEST_CASE("several threads share an engine, and one submits while another collects") {
    const Clip clip;
    const std::array expected{clip.flow(0), clip.flow(1), clip.flow(2)};
    constexpr std::size_t count = 12;
    FlowStream stream(shared_engine(), fast);
    std::vector<std::future<bool>> threads;
    for (std::size_t index = 0; index < expected.size(); ++index)
        threads.push_back(std::async(std::launch::async, [&, index] {
            return std::ranges::all_of(std::array<int, 4>(),
                                       [&](int) { return clip.flow(index) == expected.at(index); });
        }));
    const auto producer = std::async(std::launch::async, [&] {
        for (std::size_t index = 0; index <= count; ++index)
            stream.submit(clip.frame(index));
    });
    for (std::size_t index = 0; index < count; std::this_thread::yield())
        if (const std::optional<FlowResult> result = stream.collect())
            CHECK(result->flow.image() == expected.at(index++ % expected.size()));
    for (std::future<bool>& thread : threads)
        CHECK(thread.get());
}

TEST_CASE("a large frame is copied on several threads, by several callers at once") {
    const Image left = scene(0, 0, 4, SampleType::u16, 65535, {701, 201});
    const auto comes_back = [&] {
        Image back(left.size(), 3, SampleType::u16);
        shared_engine().stereo({view_of(left), view_of(left), {.left = destination_in(back)}},
                               StereoOptions(), {.disparity = false, .pictures = true});
        for (std::size_t i = 0; i < back.samples<std::uint16_t>().size(); ++i)
            if (back.samples<std::uint16_t>()[i] != left.samples<std::uint16_t>()[i / 3 * 4 + i % 3])
                return false;
        return true;
    };
    std::future<bool> other = std::async(std::launch::async, comes_back);
    CHECK(comes_back());
    CHECK(other.get());
}

TEST_CASE("results, streams and borrowed memory outlive the engine, and end on any thread") {
    const Clip clip;
    Device& mine = device();
    const Texture texture = mine.upload(clip.frames[0]);
    std::optional<Engine> engine(std::in_place);
    FlowResult result = engine->flow(clip.pair(), fast);
    FlowStream stream(*engine, fast);
    std::shared_ptr<std::byte> borrowed = engine->borrow(100);
    engine.reset();
    for (std::size_t index = 0; index < 5; ++index)
        stream.submit(clip.frame(index));
    CHECK(same_bytes(stream.collect()->flow, result.flow));
    std::jthread([abandoned = std::move(stream), dropped = std::move(borrowed)] {}).join();
    CHECK(result.flow.image() == clip.flow());
    std::jthread([last = std::move(result)] {}).join();
    // This thread's own context is still current.
    CHECK(mine.download(texture) == clip.frames[0]);
}

TEST_CASE("holding many results does not hold as many mapped buffers") {
    const Image dot = scene(0, 0, 1, SampleType::u8, 255, {8, 8});
    const Engine engine;
    const Image expected = engine.flow({view_of(dot), view_of(dot)}, fast).flow.image();
    const Spy<glMapNamedBufferRange> mapped;
    FlowStream stream(engine, fast);
    for (int frame = 0; frame <= 200; ++frame)
        stream.submit(view_of(dot));
    std::vector<FlowResult> held;
    while (std::optional<FlowResult> result = stream.collect())
        held.push_back(std::move(*result));
    CHECK(held.size() == 200);
    CHECK(mapped.calls() < 90);
    CHECK(
        std::ranges::all_of(held, [&](const FlowResult& result) { return result.flow.image() == expected; }));
}

TEST_CASE("an interrupted wait loses nothing") {
    const Clip clip;
    struct Interrupt {};
    std::atomic<bool> interrupts = false;
    const Engine engine({.while_waiting = [&] {
        if (interrupts)
            throw Interrupt();
    }});
    FlowStream stream(engine, fast);
    stream.submit(clip.frame(0));
    // By its end, the first frame's block is idle for the second.
    engine.flow(clip.pair(), fast);

    std::promise<void> blocked;
    std::promise<void> release;
    const auto blocker = std::async(std::launch::async, [&] {
        on_thread_of(engine, [&] {
            blocked.set_value();
            release.get_future().wait();
        });
    });
    blocked.get_future().wait();
    interrupts = true;
    stream.submit(clip.frame(1));
    CHECK_THROWS_AS(stream.collect(), Interrupt);
    interrupts = false;
    release.set_value();
    CHECK(stream.collect()->flow.image() == clip.flow());
}

TEST_CASE("a failed wait is an error, and so is every later call") {
    const Clip clip;
    const Engine engine;
    engine.flow(clip.pair(), fast);
    FlowStream stream(engine, fast);
    stream.submit(clip.frame(0));
    {
        const Spy<glClientWaitSync> failing([] { return true; });
        CHECK(kind_thrown([&] { engine.flow(clip.pair(), fast); }) == Error::Kind::context);
    }
    CHECK(kind_thrown([&] { engine.flow(clip.pair(), fast); }) == Error::Kind::context);
    CHECK(kind_thrown([&] { stream.submit(clip.frame(1)); }) == Error::Kind::context);
}

TEST_CASE("a pass that the driver fails spoils only the results that rest on it") {
    const Clip clip;
    const Image expected = clip.flow();
    const Engine engine;
    engine.flow(clip.pair(), fast);
    for (int failing = 0;; ++failing) {
        int calls = 0;
        try {
            const Spy<glDispatchCompute> spy([&] {
                if (calls++ != failing)
                    return false;
                glLineWidth(-1);
                return true;
            });
            const FlowResult result = engine.flow(clip.pair(), fast);
            CHECK(result.flow.image() == expected);
            CHECK(calls == failing);
            return;
        } catch (const Error& error) {
            CHECK(error.kind() == Error::Kind::internal);
        }
    }
}

TEST_CASE("finish_all, or the end of the thread that submitted, leaves a stream nothing to wait for") {
    const Clip clip;
    FlowStream stream(shared_engine(), fast);
    const auto submit = [&] {
        for (std::size_t index = 0; index < 3; ++index)
            stream.submit(clip.frame(index));
    };
    if (GENERATE(false, true) && os::threads_run_during_exit) {
        std::thread(submit).join();
    } else {
        submit();
        Engine::finish_all();
    }
    // Its thread is now held up, so an unfinished result would never come.
    std::vector<Image> flows;
    on_thread_of(shared_engine(), [&] {
        while (const std::optional<FlowResult> result = stream.collect())
            flows.push_back(result->flow.image());
    });
    CHECK(flows == std::vector{clip.flow(0), clip.flow(1)});
}

TEST_CASE("an engine refuses options that make no sense") {
    CHECK_THROWS_WITH(Engine({.frames_in_flight = 0}), mentions("frames_in_flight"));
    CHECK_THROWS_WITH(Engine({.device = 99}), mentions("no device 99"));
    CHECK_THROWS_WITH(Engine({.device = 0, .cuda_device = 0}), mentions("not both"));
}

} // namespace
} // namespace parallax::test
