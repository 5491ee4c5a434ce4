#include "cli/clip_run.hpp"
#include "cli/report.hpp"
#include "common/text.hpp"

#include <algorithm>

namespace parallax::tools {
namespace {

namespace fs = std::filesystem;

/// The flow for each frame: the files of a folder or a pattern in order, or one for all.
class FlowFiles {
public:
    explicit FlowFiles(const fs::path& source)
        : source_(source),
          files_(io::is_clip(source) ? io::files_in(source, io::Content::flow) : std::vector{source}) {}

    bool is_one() const { return files_ == std::vector{source_}; }
    const std::vector<fs::path>& files() const { return files_; }

    const fs::path& for_frame(std::size_t number) const {
        if (!is_one() && number >= files_.size())
            require_count(number + 1, "at least ");
        return files_[is_one() ? 0 : number];
    }

    void require_count(std::size_t frames, const char* bound = "") const {
        if (!is_one() && frames != files_.size())
            refuse("the clip has ", bound, frames, " frames, but ", source_.string(), " has ", files_.size(),
                   " flows; 'parallax flow --reference N' makes one for each frame");
    }

private:
    fs::path source_;
    std::vector<fs::path> files_;
};

Image read_flow_for(const Picture& picture, const fs::path& path) {
    Image flow = io::read_flow(path);
    require_same_size(picture.name, picture.view.size, path.string(), flow.size());
    return flow;
}

/// Refuses an output that cannot keep the picture's floats or its alpha.
void require_room(const Output& output, const Picture& picture) {
    const io::PictureFormat holds = output.picture_format();
    if (picture.view.format > SampleFormat::u16 && !holds.floats)
        refuse(output.path, ": cannot hold the floats of ", picture.name, "; .tif or .exr can");
    if (picture.view.layout == PixelLayout::rgba && !holds.alpha)
        refuse(output.path, ": cannot hold the alpha of ", picture.name, "; .png, .tif or .exr can");
}

void warn_of_floats(const Output& output, const Picture& picture) {
    if (picture.view.format <= SampleFormat::u16 && !output.picture_format().integers)
        print_warning(join(output.path, ": holds only floats, so the samples are divided by ",
                           picture.view.format == SampleFormat::u8 ? 255 : 65535,
                           "; .tif or .png keeps them"));
}

void warp_picture(const Job& job, const fs::path& flow_file) {
    Picture picture;
    Image flow;
    const Engine engine = job.start([&] {
        picture = read_pictures(job.sources, true).front();
        require_room(job.outputs[0], picture);
        flow = read_flow_for(picture, flow_file);
    });
    warn_of_floats(job.outputs[0], picture);
    // A pipe cannot be read again.
    if (fs::is_regular_file(picture.name))
        for (const std::string& loss : io::ClipReader(picture.name).losses_in_pictures())
            print_warning(join(job.outputs[0].path, ": ", loss));
    job.run([&](TimingDetail) { return engine.warp({picture.view, view_of(flow)}); });
}

void warp_clip(const Arguments& arguments, const Job& job, const FlowFiles& flows) {
    ClipPlan plan(arguments, job);
    plan.needs = ClipPlan::Needs::one_frame;
    plan.colour = io::ClipReader::Colour::with_alpha;
    ClipInput input = plan.open(job);
    if (input.first_clip().frame_count_is_exact())
        flows.require_count(input.first_clip().frame_count().value());
    const Picture first = load(input.opening(0))[0];
    require_room(job.outputs[0], first);
    plan.video_format = format_for_depth(input.first_clip().format(), first.view, job.compression);
    ClipRun clip(job, plan, std::move(input));
    clip.keep_sound();
    clip.warn_of_losses(first.view);
    warn_of_floats(job.outputs[0], first);
    if (!std::ranges::equal(flows.files(), clip.input().files(), {}, &fs::path::stem, &fs::path::stem))
        warn_of_gap(flows.files());
    const Engine engine = open_engine(job.device);

    Channel<WarpResult> warped(job.device.frames_in_flight + 2);
    Image flow;
    const auto submit = [&](const ClipFrame& frame) {
        if (frame.pictures.empty())
            return flows.require_count(frame.number);
        if (!clip.wants(frame.number))
            return;
        const Picture& picture = frame.pictures[0];
        require_room(job.outputs[0], picture);
        if (!flows.is_one() || flow.size() != picture.view.size)
            flow = read_flow_for(picture, flows.for_frame(frame.number));
        warped.push(engine.warp({picture.view, view_of(flow)}));
        clip.expect(frame.number, frame.number);
    };
    clip.run(engine, submit, [&] { return warped.pop().value(); });
}

void run_warp(const Arguments& arguments) {
    Job job(arguments, {arguments.file("IMAGE")}, {{arguments.file("--output")}});
    const FlowFiles flows(arguments.text("FLOW"));
    for (const fs::path& file : flows.files())
        job.other_inputs.push_back({"FLOW", file.string()});
    if (names_a_clip(job) || io::has_further_frames(job.sources[0].path))
        return warp_clip(arguments, job, flows);
    arguments.forbid({"--frames", "--skip-existing"}, "a clip");
    if (!flows.is_one())
        refuse("one picture takes one flow, and not a folder or a pattern");
    warp_picture(job, flows.for_frame(0));
}

} // namespace

Command warp_command() {
    const FlagGroup files{
        "Files",
        {{"IMAGE", "", "A picture; or a clip: a video, a folder or a pattern such as %04d.png", true},
         {"FLOW", "",
          "The flow that ends in IMAGE; for a clip also a folder or a pattern, with one for each frame",
          true},
         {"--output", "FILE", "A picture of IMAGE's type, range and alpha; for a clip a pattern or a video",
          true, "-o"}}};
    return {
        "warp",
        "Pull a picture or a clip back along a flow",
        FlagGroups{files, clip_flags()} + device_flags(),
        {"parallax warp b.png flow.flo -o b-on-a.png", "parallax warp stack/ flow/ -o registered/%04d.tif"},
        run_warp};
}

} // namespace parallax::tools
