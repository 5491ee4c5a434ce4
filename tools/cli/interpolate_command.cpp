#include "cli/clip_run.hpp"
#include "cli/report.hpp"
#include "cli/tuning.hpp"
#include "common/text.hpp"

#include <parallax/stream.hpp>

#include <algorithm>
#include <numeric>

namespace parallax::tools {
namespace {

/// A number, or a fraction such as 60000/1001.
std::optional<io::Ratio> chosen_rate(const Arguments& arguments, const std::string& flag) {
    const Domain rates = Domain::reals(0.01, 10'000);
    if (!arguments.has(flag))
        return std::nullopt;
    const auto [numerator, denominator] =
        arguments.text(flag).find('/') == std::string::npos
            ? std::pair(std::round(1000 * rates.parse(flag, arguments.text(flag))), 1000.0)
            : arguments.pair(flag, '/', "N/D", Domain::integers(1, 1'000'000'000)).value();
    if (numerator < rates.low * denominator || numerator > rates.high * denominator)
        refuse(flag, " must be ", rates.describe(), ", not '", arguments.text(flag), "'");
    const int common = std::gcd(static_cast<int>(numerator), static_cast<int>(denominator));
    return io::Ratio{static_cast<int>(numerator) / common, static_cast<int>(denominator) / common};
}

double chosen_speed(const Arguments& arguments) {
    const Domain speeds = Domain::reals(0.001, 1000);
    if (arguments.text("--speed").find('/') == std::string::npos)
        return arguments.value<double>("--speed", speeds).value_or(1);
    const auto [numerator, denominator] =
        arguments.pair("--speed", '/', "N/D", Domain::integers(1, 1'000'000)).value();
    if (numerator < speeds.low * denominator || numerator > speeds.high * denominator)
        refuse("--speed must be ", speeds.describe(), ", not '", arguments.text("--speed"), "'");
    return numerator / denominator;
}

io::PictureFormat format_for_clip(const Output& output) try {
    return output.picture_format();
} catch (const Error& error) {
    throw Error(error.kind(), join(error.what(), or_name_a_video));
}

struct InterpolationJob : Job {
    explicit InterpolationJob(const Arguments& arguments)
        : Job(arguments, {arguments.file("A"), arguments.file("B")}, {{arguments.file("--output")}}),
          options(chosen_options<FlowOptions>(arguments)),
          time(arguments.value<double>("--at", Domain::reals(0, 1)).value_or(0.5)),
          writes_video(io::is_video_name(outputs[0].path)),
          holds(sources.size() == 1 ? format_for_clip(outputs[0]) : outputs[0].picture_format()) {
        if (sources.size() == 2) {
            if (names_a_clip(*this))
                refuse("two pictures give one picture; a clip is given alone, as a video, a folder or a "
                       "pattern");
            arguments.forbid({"--frames", "--skip-existing", "--factor", "--fps", "--to-fps", "--from-fps",
                              "--speed", "--replace-repeats"},
                             "a clip");
            return;
        }
        arguments.forbid({"--at"}, "two pictures; a clip takes --factor");
        if (!writes_video)
            arguments.forbid({"--fps"}, "a video");
        if (arguments.has("--to-fps") || arguments.has("--speed"))
            arguments.forbid({"--factor", "--fps"}, "a job without --to-fps and --speed");
        else if (!writes_video)
            arguments.forbid({"--from-fps"}, "a video, --to-fps or --speed");
        ClipPlan& plan = clip.emplace(arguments, *this);
        plan.needs = ClipPlan::Needs::four_frames;
        plan.colour = io::ClipReader::Colour::with_alpha;
        plan.retiming = {.factor = arguments.value<int>("--factor", Domain::integers(2, 64)).value_or(2),
                         .replace_repeats = arguments.has("--replace-repeats")};
        plan.clip_rate = chosen_rate(arguments, "--from-fps");
        if (io::VideoWriter::holds_rotation(outputs[0].path))
            plan.rotation = io::ClipReader::Rotation::as_stored;
        frame_rate = chosen_rate(arguments, arguments.has("--fps") ? "--fps" : "--to-fps");
        if (arguments.has("--to-fps") || arguments.has("--speed"))
            speed = chosen_speed(arguments);
        else
            plan.provenance.set("--factor", join(plan.retiming->factor));
        plan.provenance.include(options);
        if (outputs[0].path.find(stem_placeholder) != std::string::npos)
            refuse("new frames have no names of their own for ", stem_placeholder,
                   "; number them, as in out/%06d.png");
    }

    /// With what follows from the input's own format. `first` is its first frame.
    ClipPlan plan_for(io::VideoFormat format, const FrameView& first) const {
        ClipPlan plan = clip.value();
        Retiming& retiming = plan.retiming.value();
        const io::Ratio clip_rate = plan.clip_rate.value_or(format.frame_rate);
        format.frame_rate = frame_rate.value_or(clip_rate);
        if (speed)
            retiming.rate = value_of(format.frame_rate) / *speed;
        plan.slowdown =
            speed ? 1 / *speed : retiming.factor * value_of(clip_rate) / value_of(format.frame_rate);
        plan.video_format = format_for_depth(format, first, compression);
        return plan;
    }

    /// The frames' own samples, as far as the output holds them. A video has no depth but its full range.
    InterpolationOutputs wanted(const FrameView& first, const FrameView& second) const {
        const bool floats = std::max(first.format, second.format) > SampleFormat::u16;
        InterpolationOutputs result{.full_range = writes_video, .alpha = holds.alpha};
        if (floats ? !holds.floats : !holds.integers)
            result.format = floats ? SampleFormat::u16 : SampleFormat::f32;
        return result;
    }

    /// Returns whether there was any to warn of.
    bool warn_of_alpha(const Picture& picture) const {
        const bool is_lost = picture.view.layout == PixelLayout::rgba && !holds.alpha;
        if (is_lost)
            print_warning(
                join("the alpha of ", picture.name, " is left out, as only .png, .tif and .exr hold it"));
        return is_lost;
    }

    FlowOptions options;
    double time;
    bool writes_video;
    io::PictureFormat holds;
    std::optional<ClipPlan> clip;
    /// The output's, if not the input's.
    std::optional<io::Ratio> frame_rate;
    /// With it the output's frames are evenly spaced in time. Without it each interval gets --factor of them.
    std::optional<double> speed;
};

void interpolate_pair(const InterpolationJob& job) {
    std::vector<Picture> frames;
    const Engine engine = job.start([&] { frames = read_pictures(job.sources, true); });
    if (!job.warn_of_alpha(frames[0]))
        job.warn_of_alpha(frames[1]);
    InterpolationOutputs wanted = job.wanted(frames[0].view, frames[1].view);
    job.run([&](TimingDetail timing) {
        wanted.timing = timing;
        return engine.interpolate({frames[0].view, frames[1].view, job.time}, job.options, wanted);
    });
}

io::VideoWriter::Sound sound_for(const ClipPlan& plan) {
    // As between 59.94 and 60000/1001: a frame in three hours.
    constexpr double most_drift = 2e-6;
    using enum io::VideoWriter::Sound;
    return std::abs(plan.slowdown - 1) > most_drift ? left_out
           : plan.end_step < ClipPlan::no_end       ? copied_in_part
                                                    : copied;
}

void interpolate_clip(const InterpolationJob& job) {
    ClipInput input = job.clip.value().open(job);
    const std::vector<Picture> frames = load({input.opening(0)[0], input.opening(1)[0]});
    const InterpolationPair opening{frames[0].view, frames[1].view};
    const ClipPlan plan = job.plan_for(input.first_clip().format(), opening.first);
    ClipRun clip(job, plan, std::move(input));
    InterpolationOutputs wanted = job.wanted(opening.first, opening.second);
    if (const std::optional<YuvFormat> planes = clip.start_video(opening.first.size, sound_for(plan)))
        wanted = {.full_range = true, .yuv = planes};
    clip.warn_of_losses(opening.first);
    const Engine engine = open_engine(job.device);
    // A white for each pair would make pictures at full range flicker.
    const SampleFormat format = opening.first.format;
    std::optional<ValueRange> steady_range;
    if ((wanted.full_range || wanted.format) && clip.input().reads_pictures() && format != SampleFormat::u8 &&
        format == opening.second.format)
        steady_range = engine.interpolate(opening, FlowOptions(Preset::fast)).range;
    InterpolationStream stream(engine, job.options, wanted, true);
    Retimer retimer(plan.retiming.value());
    bool warned_of_alpha = false;
    const auto submit = [&](const ClipFrame& frame) {
        if (frame.pictures.empty()) {
            if (!frame.follows)
                return;
            retimer.finish(frame.time);
        } else {
            if (!frame.follows) {
                stream.restart();
                retimer = Retimer(plan.retiming.value(), frame.number);
            }
            Picture picture = frame.pictures[0];
            warned_of_alpha = warned_of_alpha || job.warn_of_alpha(picture);
            if (steady_range && picture.view.format == format)
                picture.view.range = steady_range;
            if (retimer.add(frame.time, picture.view, picture.memory))
                stream.submit(picture.view, frame.time);
        }
        while (const std::optional<Retimer::Picture> due = retimer.next())
            if (clip.wants(due->interval, due->number)) {
                stream.render(due->frame, due->share);
                clip.expect(due->interval, due->number, due->time);
            }
    };
    clip.run(engine, submit, [&] { return stream.collect().value(); });
    if (const std::optional<Finding> repeats = retimer.repeats())
        print_findings({*repeats});
}

void run_interpolate(const Arguments& arguments) {
    const InterpolationJob job(arguments);
    if (job.clip)
        interpolate_clip(job);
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
         {"--output", "FILE",
          ".png, .tif, .exr, .ppm or .pfm; for a clip a video, a pattern, or - for YUV4MPEG", true, "-o"},
         {"--at", "T", "The time between A (0) and B (1) [0.5]"}}};
    const FlagGroup clips = clip_flags(
        {{"--to-fps", "RATE", "A new frame rate at the same duration, with sound: 60, or 60000/1001"},
         {"--speed", "X",
          "Any speed: 0.4 or 1/3 is slower. At the input's frame rate, unless there is --to-fps"},
         {"--from-fps", "RATE", "The input's frame rate [the one that it states; 25 for pictures]"},
         {"--replace-repeats", "", "Put motion in place of frames that repeat the one before"},
         {"--factor", "N", "Frames out for each one in: 2 to 64 [2]"},
         {"--fps", "RATE", "With --factor, the video's frame rate [the input's, which slows it down]"}});
    return {"interpolate",
            "The frame between two others, or a clip at another frame rate or speed",
            FlagGroups{files, clips} + option_flags<FlowOptions>() + timing_flags() + device_flags(),
            {"parallax interpolate phone.mov --to-fps 60 -o smooth.mp4",
             "parallax interpolate clip.mp4 --factor 4 -o slow.mp4",
             "parallax interpolate a.png b.png --at 0.25 -o between.png"},
            run_interpolate};
}

} // namespace parallax::tools
