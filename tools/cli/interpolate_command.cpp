#include "cli/clip_run.hpp"
#include "cli/report.hpp"
#include "cli/tuning.hpp"
#include "common/text.hpp"

#include <parallax/stream.hpp>

#include <algorithm>
#include <numeric>

namespace parallax::tools {
namespace {

io::Ratio as_ratio(double rate) {
    const auto thousandths = static_cast<int>(std::lround(1000 * rate));
    const int common = std::gcd(thousandths, 1000);
    return {thousandths / common, 1000 / common};
}

struct InterpolationJob : Job {
    explicit InterpolationJob(const Arguments& arguments)
        : Job(arguments, {arguments.file("A"), arguments.file("B")}, {{arguments.file("--output")}}),
          options(chosen_options<FlowOptions>(arguments)),
          time(arguments.value<double>("--at", Domain::reals(0, 1)).value_or(0.5)),
          writes_video(io::is_video_name(outputs[0].path)) {
        if (sources.size() == 2) {
            if (names_a_clip(*this))
                refuse("two pictures give one picture; a clip is given alone, as a video, a folder or a "
                       "pattern");
            arguments.forbid({"--frames", "--skip-existing", "--factor", "--fps"}, "a clip");
            return;
        }
        arguments.forbid({"--at"}, "two pictures; a clip takes --factor");
        if (!writes_video)
            arguments.forbid({"--fps"}, "a video");
        ClipPlan& plan = clip.emplace(arguments, *this);
        plan.needs = ClipPlan::Needs::four_frames;
        plan.factor = arguments.value<std::size_t>("--factor", Domain::integers(2, 64)).value_or(2);
        if (const auto rate = arguments.value<double>("--fps", Domain::reals(0.01, 10'000)))
            plan.frame_rate = as_ratio(*rate);
    }

    /// Picture files hold no floats, and a video has no depth but its full range.
    InterpolationOutputs wanted(const FrameView& first, const FrameView& second) const {
        const bool floats = std::max(first.format, second.format) > SampleFormat::u16;
        return {.format = floats ? std::optional(SampleFormat::u16) : std::nullopt,
                .full_range = writes_video};
    }

    FlowOptions options;
    double time;
    bool writes_video;
    std::optional<ClipPlan> clip;
};

void interpolate_pair(const InterpolationJob& job) {
    std::vector<Picture> frames;
    const Engine engine = job.start([&] { frames = read_pictures(job.sources); });
    InterpolationOutputs wanted = job.wanted(frames[0].view, frames[1].view);
    job.run([&](TimingDetail timing) {
        wanted.timing = timing;
        return engine.interpolate({frames[0].view, frames[1].view, job.time}, job.options, wanted);
    });
}

void interpolate_clip(const InterpolationJob& job, const ClipPlan& plan) {
    ClipRun clip(job, plan);
    const std::vector<Picture> frames = load({clip.input().opening(0)[0], clip.input().opening(1)[0]});
    const InterpolationPair opening{frames[0].view, frames[1].view};
    const Engine engine = open_engine(job.device);
    const InterpolationOutputs wanted = job.wanted(opening.first, opening.second);
    // A white for each pair would make pictures at full range flicker.
    const SampleFormat format = opening.first.format;
    std::optional<ValueRange> steady_range;
    if ((wanted.full_range || wanted.format) && clip.input().reads_pictures() && format != SampleFormat::u8 &&
        format == opening.second.format)
        steady_range = engine.interpolate(opening, FlowOptions(Preset::fast)).range;
    InterpolationStream stream(engine, job.options, wanted, true);
    // The clip's number for the stream's frame 0.
    std::size_t origin = 0;
    const auto submit = [&](const ClipFrame& frame) {
        if (!frame.follows) {
            stream.restart();
            origin = frame.number;
        }
        for (Picture picture : frame.pictures) {
            if (picture.view.format == format)
                picture.view.range = steady_range;
            stream.submit(picture.view);
        }
        // An interval waits for the frame after it, or for the clip's end.
        const std::size_t step = frame.number - 2;
        if (frame.number < origin + 2 || !clip.wants(step))
            return;
        for (auto [number, end] = plan.results_of(step); number < end; ++number) {
            stream.render(step - origin, static_cast<double>(number - step * plan.factor) /
                                             static_cast<double>(plan.factor));
            clip.expect(step, number);
        }
    };
    clip.run(engine, submit, [&] { return stream.collect().value(); });
}

void run_interpolate(const Arguments& arguments) {
    const InterpolationJob job(arguments);
    if (job.clip)
        interpolate_clip(job, *job.clip);
    else
        interpolate_pair(job);
    job.save_options(job.options);
}

} // namespace

Command interpolate_command() {
    const FlagGroup files{
        "Files",
        {{"A", "",
          "The first frame; or a clip: a video, a folder, a pattern such as %04d.png, or - for YUV4MPEG",
          true},
         {"B", "", "The second frame, of the same size"},
         {"--output", "FILE", ".png or .ppm; for a clip a video, a pattern, or - for YUV4MPEG", true, "-o"},
         {"--at", "T", "The time between A (0) and B (1) [0.5]"}}};
    const FlagGroup clips = clip_flags(
        {{"--factor", "N", "Frames out for each one in: 2 to 64 [2]"},
         {"--fps", "X", "The video's frame rate [the input's, which slows it down; 25 for pictures]"}});
    return {"interpolate",
            "The frame between two others, or a clip in slow motion",
            FlagGroups{files, clips} + option_flags<FlowOptions>() + timing_flags() + device_flags(),
            {"parallax interpolate clip.mp4 --factor 4 -o slow.mp4",
             "parallax interpolate a.png b.png --at 0.25 -o between.png"},
            run_interpolate};
}

} // namespace parallax::tools
