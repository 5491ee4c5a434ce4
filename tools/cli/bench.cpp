#include "cli/bench.hpp"

#include "cli/files.hpp"
#include "cli/median.hpp"
#include "cli/report.hpp"
#include "common/resize.hpp"
#include "common/text.hpp"

#include <parallax/io.hpp>

#include <chrono>

namespace parallax::tools {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int default_runs = 50;
// Long enough for an idle GPU to raise its clocks.
constexpr std::chrono::milliseconds warm_up_time{200};

struct Medians {
    Timing gpu;
    double wall_milliseconds;
};

Medians time_runs(Device& device, TimingDetail detail, int runs, const std::function<void()>& run) {
    device.set_timing(detail);
    const auto run_to_the_end = [&] {
        const Clock::time_point start = Clock::now();
        run();
        device.finish();
        const std::chrono::duration<double, std::milli> wall = Clock::now() - start;
        return Medians{finished_timing(device), wall.count()};
    };
    run_to_the_end(); // Compiles and allocates.
    for (const Clock::time_point end = Clock::now() + warm_up_time; Clock::now() < end;)
        run_to_the_end();

    std::vector<Timing> trees;
    std::vector<double> walls;
    for (int i = 0; i < runs; ++i) {
        Medians sample = run_to_the_end();
        trees.push_back(std::move(sample.gpu));
        walls.push_back(sample.wall_milliseconds);
    }
    return {median(trees), median(walls)};
}

std::vector<Image> load(const Arguments& arguments, const std::string& first, const std::string& second) {
    check_files(arguments, {first, second}, {});
    const auto sides = arguments.pair("--size", 'x', "WxH", Domain::integers(1, io::max_side));
    const auto [a, b] = io::read_pair(arguments.text(first), arguments.text(second));
    const Size size =
        sides ? Size{static_cast<int>(sides->first), static_cast<int>(sides->second)} : a.size();
    if (size.area() > io::max_pixels)
        refuse("--size must be at most ", io::max_pixels / 1'000'000, " megapixels, not ", size);
    return {resize_to_8_bits(a, size), resize_to_8_bits(b, size)};
}

} // namespace

FlagGroup bench_flags(const std::string& first, const std::string& second) {
    return {"Benchmark",
            {{first, "", "The first image", true},
             {second, "", "The second image", true},
             {"--size", "WxH", "Resize the images first (cubic)"},
             {"--runs", "N", join("Timed runs, each finished before the next starts [", default_runs, "]")},
             {"--round-trip", "", "Also time runs that upload the images and download the result"},
             {"--timing", "", "Also print each pass's median, from as many runs again"},
             json_flag()}};
}

Bench::Bench(const Arguments& arguments, const std::string& first, const std::string& second)
    : arguments_(arguments),
      runs_(arguments.value<int>("--runs", Domain::integers(1, 100'000)).value_or(default_runs)),
      session_(arguments, [&] { images_ = load(arguments, first, second); }) {
    for (const Image& image : images_) {
        textures_.push_back(device().upload(image));
        // Drivers pad RGB to four bytes.
        texture_bytes_ += image.size().area() * (image.channels() == 1 ? 1 : 4);
    }
}

TextureView Bench::create_target(int channels) {
    const Size size = images_.front().size();
    texture_bytes_ += size.area() * channels * sizeof(float);
    return textures_.emplace_back(device().create_texture(size, channels, SampleType::f32));
}

void Bench::measure(const std::function<void()>& run, const std::function<std::size_t()>& scratch_bytes) {
    const Medians total = time_runs(device(), TimingDetail::total, runs_, run);
    // Apart, because timing the passes slows them.
    std::optional<Timing> passes;
    if (arguments_.has("--timing"))
        passes = time_runs(device(), TimingDetail::passes, runs_, run).gpu;
    const Size size = images_.front().size();
    Figures figures{{"renderer", device().info().renderer},
                    {"width", static_cast<std::size_t>(size.width)},
                    {"height", static_cast<std::size_t>(size.height)},
                    {"runs", static_cast<std::size_t>(runs_)},
                    {"median_ms", total.gpu.milliseconds},
                    {"wall_ms", total.wall_milliseconds}};
    if (arguments_.has("--round-trip"))
        figures.push_back({"round_trip_ms", time_round_trips(run)});
    figures.push_back({"gpu_memory_bytes", texture_bytes_ + scratch_bytes()});
    print(arguments_, figures, passes ? &*passes : nullptr);
}

double Bench::time_round_trips(const std::function<void()>& run) {
    Image result;
    const auto round_trip = [&] {
        device().upload(images_[0], first());
        device().upload(images_[1], second());
        run();
        device().download(textures_.back(), result);
    };
    return time_runs(device(), TimingDetail::off, runs_, round_trip).wall_milliseconds;
}

} // namespace parallax::tools
