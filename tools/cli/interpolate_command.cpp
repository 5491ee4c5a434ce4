#include "cli/clip_job.hpp"
#include "cli/frame_texture.hpp"
#include "cli/report.hpp"
#include "cli/session.hpp"
#include "cli/tuning.hpp"
#include "common/text.hpp"

#include <parallax/video.hpp>

#include <algorithm>
#include <numeric>

namespace parallax::tools {
namespace {

FlagGroup slow_motion_flags() {
    return clip_flags(
        {{"--factor", "N", "Frames out for each one in: 2 to 64 [2]"},
         {"--fps", "X", "The video's frame rate [the input's, which slows it down; 25 for pictures]"}});
}

/// In a type that a picture file can hold.
TextureView target_for(FrameTexture& texture, Device& device, const Image& first, const Image& second) {
    return texture.shaped(device, first.size(), first.channels() == 1 && second.channels() == 1 ? 1 : 4,
                          std::min(std::max(first.type(), second.type()), SampleType::u16));
}

void interpolate_pair(const Arguments& arguments, const FlowOptions& options) {
    const double time = arguments.value<double>("--at", Domain::reals(0, 1)).value_or(0.5);
    check_files(arguments, {"A", "B"},
                {{"--output", io::Content::picture}, {"--timing-json", io::Content::text}});
    Image first;
    Image second;
    float white = 1;
    Session session(arguments, [&] {
        first = io::read_picture(arguments.text("A"));
        second = io::read_picture(arguments.text("B"));
        require_same_size(arguments, "A", first.size(), "B", second.size());
        // Two frames of 12 bits in 16 give a third like them. Any other mixture gives the full range.
        std::pair levelled{first, second};
        const auto [gain, other_gain] = io::match_levels(levelled.first, levelled.second);
        if (first.type() == SampleType::u16 && second.type() == SampleType::u16 && gain == other_gain)
            white = 1 / gain;
        else
            std::tie(first, second) = std::move(levelled);
    });

    Device& device = session.device();
    FrameInterpolator interpolator(device, options);
    const std::array frames{device.upload(first), device.upload(second)};
    FrameTexture target;
    session.run_timed([&] {
        interpolator.restart();
        for (const Texture& frame : frames)
            interpolator.push(frame, white);
        interpolator.render(time, target_for(target, device, first, second));
    });
    if (interpolator.is_cut_after(0))
        print_warning("the frames look unrelated, as across a scene cut, so the nearer one is repeated");
    io::write_picture(arguments.text("--output"), device.download(target.view()));
}

std::optional<io::Ratio> chosen_frame_rate(const Arguments& arguments) {
    arguments.allow_only_if(io::is_video_name(arguments.text("--output")), "--fps", "a video");
    const std::optional<double> rate = arguments.value<double>("--fps", Domain::reals(0.01, 10'000));
    if (!rate)
        return std::nullopt;
    const auto thousandths = static_cast<int>(std::lround(1000 * *rate));
    const int common = std::gcd(thousandths, 1000);
    return io::Ratio{thousandths / common, 1000 / common};
}

/// The white of a clip's 16-bit frames, judged by its first two.
float white_of_clip(const Unit& opening) {
    std::pair frames{*opening.first, *opening.second};
    const float gain = io::match_levels(frames.first, frames.second).first;
    if (gain != 1 && frames.first.type() == SampleType::f32)
        refuse("the frames of a clip of floats must have white at 1");
    return 1 / gain;
}

/// A video has no depth but its full range, so 10 bits in 16 would be black in it.
Image at_full_range(Image picture, float white) {
    if (picture.type() != SampleType::u16 || white == 1)
        return picture;
    for (std::uint16_t& sample : picture.samples<std::uint16_t>())
        sample = static_cast<std::uint16_t>(std::min(static_cast<float>(sample) / white, 65535.0F));
    return picture;
}

/// For the input's frames only, as those between may overshoot a little. Returns whether it warned.
bool warn_if_clipped(const Image& frame, float white) {
    const long top = std::lround(65535 * white);
    const bool clipped = frame.type() == SampleType::u16 && white != 1 &&
                         std::ranges::max(frame.samples<std::uint16_t>()) > top;
    if (clipped)
        print_warning(join("the first two frames put white at ", top,
                           ", so the video clips brighter values; numbered pictures keep them"));
    return clipped;
}

void interpolate_clip(const Arguments& arguments, const FlowOptions& options) {
    arguments.forbid("--at", "two pictures; a clip takes --factor");
    const auto factor = arguments.value<std::size_t>("--factor", Domain::integers(2, 64)).value_or(2);
    ClipJob job(arguments, {.sources = {"A"},
                            .outputs = {{"--output", io::Content::picture}},
                            .pairing = Pairing::consecutive_in_context,
                            .colour = io::ClipReader::Colour::as_stored,
                            .factor = factor,
                            .frame_rate = chosen_frame_rate(arguments)});
    float white = 1;
    Session session(arguments, [&] { white = white_of_clip(job.opening()); });
    Device& device = session.device();
    // A video's frames are at full range already, however dark the first are.
    const float video_white =
        job.reads_pictures() && io::is_video_name(arguments.text("--output")) ? white : 1;
    bool warned = false;
    FrameInterpolator interpolator(device, options);
    FrameTexture frame;
    FrameTexture target;
    const auto push = [&](const SharedImage& image) {
        if (image)
            interpolator.push(frame.holding(device, *image), image->type() == SampleType::u16 ? white : 1);
    };

    // The clip's frame that is the interpolator's first, and the unit that it is ready for.
    std::size_t origin = 0;
    std::optional<std::size_t> expected;
    job.run([&](const Unit& unit) {
        if (std::exchange(expected, unit.index + 1) != unit.index) {
            interpolator.restart();
            origin = unit.index - (unit.before ? 1 : 0);
            for (const SharedImage& image : {unit.before, unit.first, unit.second})
                push(image);
        }
        push(unit.after);
        warned = warned || warn_if_clipped(*unit.second, video_white);
        for (auto [number, end] = job.outputs_of(unit.index); number < end; ++number) {
            const SharedImage original = number == 0 ? unit.first : unit.second;
            LateImage made = [original] { return *original; };
            if (number % factor != 0 || original->type() == SampleType::f32) {
                // On a grid that doubles hold exactly, so that the time does not depend on where the job
                // began.
                constexpr double grid = 1 << 20;
                const double share =
                    static_cast<double>(number - unit.index * factor) / static_cast<double>(factor);
                interpolator.render(static_cast<double>(unit.index - origin) +
                                        std::round(grid * share) / grid,
                                    target_for(target, device, *unit.first, *unit.second));
                made = target.download(device);
            }
            job.emit(number, [made, video_white](const Arguments& files, bool for_video) {
                Image picture = made();
                if (files.has("--output"))
                    io::write_picture(files.text("--output"), picture);
                return for_video ? at_full_range(std::move(picture), video_white) : Image();
            });
        }
    });
}

void run_interpolate(const Arguments& arguments) {
    const FlowOptions options = chosen_options<FlowOptions>(arguments);
    if (!arguments.has("B"))
        interpolate_clip(arguments, options);
    else if (is_clip_job(arguments, {"A", "B"}, {{"--output"}}, slow_motion_flags()))
        refuse("two pictures give one picture; a clip is given alone, as a video, a folder or a pattern");
    else
        interpolate_pair(arguments, options);
    save_options(arguments, options);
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
    return {"interpolate",
            "The frame between two others, or a clip in slow motion",
            FlagGroups{files, slow_motion_flags()} + option_flags<FlowOptions>() + timing_flags() +
                device_flags(),
            {"parallax interpolate clip.mp4 --factor 4 -o slow.mp4",
             "parallax interpolate a.png b.png --at 0.25 -o between.png"},
            run_interpolate};
}

} // namespace parallax::tools
