#include "cli/clip_run.hpp"
#include "cli/each.hpp"
#include "cli/tuning.hpp"
#include "common/resize.hpp"
#include "common/text.hpp"

#include <parallax/stream.hpp>

namespace parallax::tools {
namespace {

std::optional<Size> chosen_size(const Arguments& arguments) {
    const auto sides = arguments.pair("--resize", 'x', "WxH", Domain::integers(1, io::max_side));
    if (sides && sides->first * sides->second > io::max_pixels)
        refuse("--resize must be within ", io::max_pixels / 1'000'000, " megapixels");
    return sides ? std::optional(Size{static_cast<int>(sides->first), static_cast<int>(sides->second)})
                 : std::nullopt;
}

struct FlowJob : Job {
    explicit FlowJob(const Arguments& arguments)
        : Job(arguments, {arguments.file("A"), arguments.file("B")},
              {{arguments.file("--output"), io::Content::flow},
               {arguments.file("--picture")},
               {arguments.file("--confidence"), io::Content::confidence, &Results::confidence},
               {arguments.file("--backward"), io::Content::flow, &Results::backward}}),
          options(chosen_options<FlowOptions>(arguments)), initial(arguments.file("--initial")) {
        require_any_of({"--output", "--picture"});
        size = chosen_size(arguments);
        half = arguments.has("--half");
        for (const Output& output : outputs)
            if (!output.is_piped_array() && !output.has_extension(".npy"))
                arguments.forbid({"--half"}, "a job whose outputs are all .npy");
        other_inputs.push_back(initial);
        if (sources.size() == 1) {
            arguments.forbid({"--initial"}, "a single pair; a clip takes --warm-start");
            clip.emplace(arguments, *this);
            clip->colour = io::ClipReader::Colour::not_needed;
            clip->provenance.include(options);
            clip->size = size;
            clip->chained = arguments.has("--warm-start");
        } else if (names_a_clip(*this)) {
            refuse("two pictures give one flow; a clip is given alone, as a video, a folder or a pattern");
        } else {
            arguments.forbid({"--frames", "--skip-existing", "--warm-start"}, "a clip");
        }
    }

    FlowOutputs wanted(TimingDetail timing = TimingDetail::off) const {
        return {.backward = writes("--backward"),
                .confidence = writes("--confidence"),
                .half = half,
                .timing = timing};
    }

    FlowOptions options;
    File initial;
    std::optional<Size> size;
    bool half = false;
    std::optional<ClipPlan> clip;
};

void flow_of_pair(const FlowJob& job) {
    std::vector<Picture> frames;
    Image initial;
    const Engine engine = job.start([&] {
        frames = read_pictures(job.sources, job.size);
        if (job.initial) {
            initial = io::read_flow(job.initial.path);
            require_same_size(job.initial.path, initial.size(), frames[0].name, frames[0].view.size);
        }
    });
    const FlowPair pair{frames[0].view, frames[1].view,
                        job.initial ? std::optional(view_of(initial)) : std::nullopt};
    job.run([&](TimingDetail timing) { return engine.flow(pair, job.options, job.wanted(timing)); });
}

void flow_of_clip(const FlowJob& job, const ClipPlan& plan) {
    ClipRun clip(job, plan);
    const Engine engine = open_engine(job.device);
    FlowStream stream(engine, job.options, job.wanted(), plan.chained);
    const auto submit = [&](const ClipFrame& frame) {
        if (frame.pictures.empty())
            return;
        if (!frame.follows)
            stream.restart();
        stream.submit(frame.pictures[0].view);
        if (frame.follows)
            clip.expect(frame.number - 1, frame.number - 1);
    };
    clip.run(engine, submit, [&] { return stream.collect().value(); });
}

void run_flow(const Arguments& arguments) {
    const FlowJob job(arguments);
    if (job.clip)
        flow_of_clip(job, *job.clip);
    else
        flow_of_pair(job);
    job.save_options(job.options);
}

} // namespace

Command flow_command() {
    const FlagGroup files{
        "Files",
        {{"A", "",
          "The first frame; or a clip: a video, a folder, a pattern such as %04d.png, or - for YUV4MPEG",
          true},
         {"B", "", "The second frame, of the same size: PNG, JPEG, TIFF, OpenEXR, WebP or another"},
         {"--output", "FILE", "Flow from A to B: .flo, .npy, KITTI .png, .ppm for colours, or - to pipe .npy",
          false, "-o"},
         clip_picture_flag(),
         colour_motion_flag(),
         {"--confidence", "FILE", "0 (occluded or featureless) to 1: .png, .pfm or .npy"},
         {"--backward", "FILE", "Flow from B to A, in the formats of --output"},
         {"--initial", "FILE", "A flow to start from"},
         {"--resize", "WxH", "Resample the frames to this size first"},
         {"--half", "", "Write .npy in 16-bit floats"},
         {"--bound", "N", "Write flow to .jpg or .png as 8-bit x and y pictures, from -N to N pixels"}}};
    const FlagGroup clips =
        clip_flags({{"--warm-start", "",
                     "Start from the last frame's flow, except at a cut; a split job then differs"}});
    return {"flow",
            "Dense optical flow between two frames, or through a clip",
            FlagGroups{files, clips, each_flags()} + option_flags<FlowOptions>() + timing_flags() +
                device_flags(),
            {"parallax flow a.png b.png -o flow.flo --picture flow.png",
             "parallax flow clip.mp4 -o flow/%06d.flo --picture flow.mp4",
             "parallax flow videos/ --each -o 'flow/{name}/%06d.flo' --skip-existing",
             "parallax flow a.png b.png -o flow.npy --preset fast --timing",
             "parallax flow a.png b.png -o flow.flo --backward back.flo --confidence trust.png"},
            [](const Arguments& arguments) {
                run_each(arguments, {"--output", "--picture", "--confidence", "--backward"}, run_flow);
            }};
}

} // namespace parallax::tools
