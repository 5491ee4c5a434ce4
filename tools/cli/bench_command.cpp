// The GPU's time is that of a pipeline on resident textures. What includes the transfers is the engine's.
#include "cli/job.hpp"
#include "cli/report.hpp"
#include "cli/tuning.hpp"
#include "common/resize.hpp"
#include "common/text.hpp"

#include <parallax/headless.hpp>
#include <parallax/stream.hpp>

#include <chrono>
#include <numeric>

namespace parallax::tools {
namespace {

using Clock = std::chrono::steady_clock;
using Run = std::function<void()>;

constexpr int default_runs = 50;

FlagGroup bench_flags(const std::string& first, const std::string& second) {
    return {"Benchmark",
            {{first, "", "The first image", true},
             {second, "", "The second image", true},
             {"--size", "WxH", "Resize the images first (cubic)"},
             {"--runs", "N", join("Timed runs of each kind [", default_runs, "]")},
             {"--round-trip", "",
              "Also time calls from images in ordinary memory to a result that the CPU can read"},
             {"--stream", "", "Also time a stream of the same, with several frames in flight"},
             {"--timing", "", "Also print each pass's median, from as many runs again"},
             json_flag()}};
}

struct BenchJob : Job {
    BenchJob(const Arguments& arguments, const std::string& first, const std::string& second)
        : Job(arguments, {arguments.file(first), arguments.file(second)}, {}),
          runs(arguments.value<int>("--runs", Domain::integers(1, 100'000)).value_or(default_runs)),
          round_trip(arguments.has("--round-trip")), stream(arguments.has("--stream")),
          json(arguments.has("--json")) {
        if (const auto sides = arguments.pair("--size", 'x', "WxH", Domain::integers(1, io::max_side)))
            size = {static_cast<int>(sides->first), static_cast<int>(sides->second)};
        if (size && size->area() > io::max_pixels)
            refuse("--size must be at most ", io::max_pixels / 1'000'000, " megapixels, not ", *size);
    }

    int runs;
    bool round_trip, stream, json;
    std::optional<Size> size;
};

class Bench {
public:
    explicit Bench(const BenchJob& job) : job_(job) {}

    /// Reads and resizes the images.
    Engine start() {
        return job_.start([&] {
            const auto [a, b] = io::read_pair(job_.sources[0].path, job_.sources[1].path);
            images = {resize_to_8_bits(a, job_.size.value_or(a.size())),
                      resize_to_8_bits(b, job_.size.value_or(a.size()))};
        });
    }

    /// `open_stream` makes a stream, and `submit` gives it one more frame.
    void time_engine(const Run& call, auto open_stream, auto submit) {
        if (job_.round_trip)
            engine_figures_.push_back({"round_trip_ms", median(time_each(call))});
        if (!job_.stream)
            return;
        auto stream = open_stream();
        // The stream is as full after the timed runs as before them, so each run stands for one result.
        const std::vector<double> times = time_each([&] {
            while (stream.pending() <= static_cast<std::size_t>(job_.device.frames_in_flight))
                submit(stream);
            stream.collect();
        });
        engine_figures_.push_back(
            {"frames_per_second", 1000 * job_.runs / std::reduce(times.begin(), times.end())});
    }

    /// Prints all the figures.
    template <class Pipeline>
    void time_pipeline(const auto& options, int channels) {
        const HeadlessContext context(job_.device.device);
        Device device({.core_only = job_.device.core_only});
        const Size size = images[0].size();
        const std::array textures{device.upload(images[0]), device.upload(images[1]),
                                  device.create_texture(size, channels, SampleType::f32)};
        Pipeline pipeline(device, options);
        const auto measure = [&](TimingDetail detail) {
            device.set_timing(detail);
            std::vector<Timing> trees;
            const Run run = [&] {
                pipeline.run(textures[0], textures[1], {textures[2]});
                device.finish();
            };
            const Run collect = [&] {
                const std::vector<Timing> finished = device.collect_timings();
                if (finished.empty())
                    throw Error(Error::Kind::internal, "the driver finished a run without timing it");
                trees.push_back(finished.back());
            };
            const double wall = median(time_each(run, collect));
            return std::pair(median(trees), wall);
        };
        const auto [total, wall] = measure(TimingDetail::total);
        std::size_t bytes = pipeline.gpu_memory_bytes() + size.area() * channels * sizeof(float);
        for (const Image& image : images)
            bytes += size.area() * (image.channels() == 1 ? 1 : 4); // Drivers pad RGB to four bytes.
        Figures figures{{"renderer", device.info().renderer},
                        {"width", static_cast<std::size_t>(size.width)},
                        {"height", static_cast<std::size_t>(size.height)},
                        {"runs", static_cast<std::size_t>(job_.runs)},
                        {"median_ms", total.milliseconds},
                        {"wall_ms", wall}};
        figures.insert(figures.end(), engine_figures_.begin(), engine_figures_.end());
        figures.push_back({"gpu_memory_bytes", bytes});
        // Apart, because timing the passes slows them.
        print(figures, job_.json,
              job_.print_timing ? std::optional(measure(TimingDetail::passes).first) : std::nullopt);
    }

    std::array<Image, 2> images;

private:
    /// In milliseconds on the host's clock, after a warm-up. `after_each` is not timed.
    std::vector<double> time_each(
        const Run& run, const Run& after_each = [] {}) const {
        // Long enough for an idle GPU to raise its clocks.
        constexpr std::chrono::milliseconds warm_up_time{200};
        run(); // Compiles and allocates.
        for (const Clock::time_point end = Clock::now() + warm_up_time; Clock::now() < end;)
            run();
        std::vector<double> times(job_.runs);
        for (double& time : times) {
            const Clock::time_point start = Clock::now();
            run();
            time = std::chrono::duration<double, std::milli>(Clock::now() - start).count();
            after_each();
        }
        return times;
    }

    const BenchJob& job_;
    Figures engine_figures_;
};

void bench_flow(const BenchJob& job, const FlowOptions& options) {
    Bench bench(job);
    {
        const Engine engine = bench.start();
        const std::array frames{view_of(bench.images[0]), view_of(bench.images[1])};
        std::size_t submitted = 0;
        bench.time_engine(
            [&] {
                engine.flow({frames[0], frames[1]}, options);
            },
            [&] { return FlowStream(engine, options); },
            [&](FlowStream& stream) { stream.submit(frames.at(submitted++ % 2)); });
    }
    bench.time_pipeline<FlowPipeline>(options, 2);
    job.save_options(options);
}

void bench_stereo(const BenchJob& job, const StereoOptions& options) {
    Bench bench(job);
    StereoOptions with_fixed_range = options;
    with_fixed_range.automatic_range = with_fixed_range.keep_minimum = false;
    {
        const Engine engine = bench.start();
        const StereoPair pair{view_of(bench.images[0]), view_of(bench.images[1])};
        const StereoResult result = engine.stereo(pair, options);
        print_findings(result.findings);
        with_fixed_range.range = result.range;
        bench.time_engine([&] { engine.stereo(pair, options); },
                          [&] { return StereoStream(engine, options); },
                          [&](StereoStream& stream) { stream.submit(pair); });
    }
    bench.time_pipeline<StereoPipeline>(with_fixed_range, 1);
    job.save_options(options);
}

} // namespace

Command bench_flow_command() {
    return {"bench flow",
            "Time flow from resident 8-bit textures to the full-size result",
            FlagGroups{bench_flags("A", "B")} + option_flags<FlowOptions>() + device_flags(),
            {"parallax bench flow a.png b.png --size 1920x1080 --json",
             "parallax bench flow a.png b.png --preset fast --round-trip --stream --timing"},
            [](const Arguments& arguments) {
                bench_flow(BenchJob(arguments, "A", "B"), chosen_options<FlowOptions>(arguments));
            }};
}

Command bench_stereo_command() {
    return {"bench stereo",
            "Time stereo from resident 8-bit textures to the refined, full-size result",
            FlagGroups{bench_flags("L", "R")} + option_flags<StereoOptions>() + device_flags(),
            {"parallax bench stereo left.png right.png --size 1920x1080 --disparities 256 --json",
             "parallax bench stereo left.png right.png --method guided --timing"},
            [](const Arguments& arguments) {
                bench_stereo(BenchJob(arguments, "L", "R"), chosen_options<StereoOptions>(arguments));
            }};
}

} // namespace parallax::tools
