#include "cli/clip_plan.hpp"

#include "cli/clip_output.hpp"
#include "common/text.hpp"

#include <algorithm>

namespace parallax::tools {

FlagGroup clip_flags(const std::vector<Flag>& further) {
    FlagGroup group{
        "Clips",
        {frames_flag(),
         {"--skip-existing", "", "Keep the outputs that are there, to resume a job"},
         {"--codec", "NAME",
          "A video's codec: h264, hevc, prores, ffv1, vp9, av1 or another of FFmpeg's [the container's]"},
         {"--quality", "N", "A video's quality, from 1 to 100, the best [70]"}}};
    group.flags.insert(group.flags.end(), further.begin(), further.end());
    return group;
}

Flag frames_flag() {
    return {"--frames", "A:B", "Only the frames from A to B - 1, counting from 0; either may be left out"};
}

Flag clip_picture_flag() {
    return {"--picture", "FILE", "The result in colours: .png or .ppm; for a clip also a video"};
}

io::VideoFormat format_for_depth(io::VideoFormat format, const FrameView& first,
                                 const io::VideoEncoding& encoding) {
    if (first.format != SampleFormat::u8 && format.bits == 8 && !encoding.codec.empty())
        format.bits = 16;
    return format;
}

bool names_a_clip(const Job& job) {
    const auto is_many = [](const Output& output) {
        return io::numbered(std::filesystem::path(output.path).filename(), 0) ||
               output.path.find(stem_placeholder) != std::string::npos ||
               (io::is_video_name(output.path) && !output.is_piped_array());
    };
    return std::ranges::any_of(job.sources, io::is_clip, &File::path) ||
           std::ranges::any_of(job.outputs, is_many) ||
           (std::ranges::any_of(job.outputs, is_stack) &&
            std::ranges::any_of(job.sources, io::has_further_frames, &File::path));
}

ClipPlan::ClipPlan(const Arguments& arguments, const Job& job)
    : skip_existing(arguments.has("--skip-existing")), provenance(arguments, job) {
    arguments.forbid({"--timing-json"}, "a single pair");
    const auto frames = arguments.pair("--frames", ':', "A:B", Domain::integers(0, no_end), true);
    if (frames)
        std::tie(first_step, end_step) = *frames;
    if (first_step >= end_step)
        refuse("--frames A:B takes the frames from A to B - 1, so '", arguments.text("--frames"),
               "' takes none");
    for (const Output& output : job.outputs)
        if (frames && skip_existing &&
            ((output.path != "-" && io::is_video_name(output.path)) || is_stack(output)))
            refuse(output.path,
                   ": --skip-existing cannot tell which --frames a video holds; leave it out, and "
                   "give each part's video its own name");
}

ClipInput ClipPlan::open(const Job& job) const {
    return {job.sources, colour, needs == Needs::one_frame ? 1U : 2U, rotation, size};
}

std::optional<std::size_t> ClipPlan::most_results(const io::ClipReader& clip) const {
    const std::optional<std::size_t> frames = clip.frame_count();
    if (!frames || !retiming)
        return frames;
    const double seconds =
        static_cast<double>(*frames) / value_of(clip_rate.value_or(clip.format().frame_rate));
    return retiming->rate ? std::llround(seconds * *retiming->rate) : *frames * retiming->factor;
}

std::pair<std::size_t, std::size_t> ClipPlan::results_of(std::size_t step) const {
    if (!retiming)
        return {step, step + 1};
    const std::size_t factor = retiming->factor;
    return {step == 0 ? 0 : step * factor + 1, (step + 1) * factor + 1};
}

} // namespace parallax::tools
