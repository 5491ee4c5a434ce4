#include "cli/clip_run.hpp"
#include "cli/each.hpp"
#include "cli/mask_file.hpp"
#include "cli/tuning.hpp"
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
          options(chosen_options<FlowOptions>(arguments)), initial(arguments.file("--initial")),
          mask_file(arguments.file("--mask")), alpha(arguments.has("--alpha")) {
        require_any_of({"--output", "--picture"});
        size = chosen_size(arguments);
        half = arguments.has("--half");
        for (const Output& output : outputs) {
            if (!output.is_array())
                arguments.forbid({"--half"}, "a job whose outputs are all .npy");
            if (output.content == io::Content::flow && !output.component &&
                (output.has_extension(".jpg") || output.has_extension(".jpeg")))
                refuse(output.path, ": flow goes to .flo, .png, .npy or .exr; a JPEG needs --bound N");
        }
        other_inputs.insert(other_inputs.end(), {initial, mask_file});
        if (mask_file)
            arguments.forbid({"--alpha"}, "a job without --mask");
        if (sources.size() == 1) {
            arguments.forbid({"--initial"}, "a single pair; a clip takes --warm-start");
            plan_clip(arguments);
        } else if (names_a_clip(*this)) {
            refuse("two pictures give one flow; a clip is given alone, as a video, a folder or a pattern");
        } else {
            arguments.forbid({"--frames", "--skip-existing", "--warm-start", "--step", "--reference"},
                             "a clip");
        }
    }

    void plan_clip(const Arguments& arguments) {
        ClipPlan& plan = clip.emplace(arguments, *this);
        plan.colour = alpha ? io::ClipReader::Colour::with_alpha : io::ClipReader::Colour::not_needed;
        plan.provenance.include(options);
        plan.size = size;
        plan.chained = arguments.has("--warm-start");
        plan.gap =
            arguments.value<std::size_t>("--step", Domain::integers(1, FlowPairing::max_step)).value_or(1);
        plan.reference =
            arguments.value<std::size_t>("--reference", Domain::integers(0, ClipPlan::no_end - 1));
        plan.provenance.set("--step", plan.gap > 1 ? join(plan.gap) : "");
        if (plan.gap > 1)
            arguments.forbid({"--warm-start"}, "flow from each frame to the next");
        if (plan.reference) {
            arguments.forbid({"--step", "--warm-start", "--backward"}, "a job without --reference");
            plan.needs = ClipPlan::Needs::one_frame;
        }
    }

    /// For frames of this size before any --resize. It is empty unless there is --mask.
    Image mask_for(const std::string& frame, Size stored) const {
        if (!mask_file)
            return {};
        const Image mask = read_mask(mask_file);
        if (mask.size() != size)
            require_same_size(mask_file.path, mask.size(), frame, stored);
        // One of many clips leaves that to `check_flow`.
        if (label.empty())
            warn_of_mask(mask_file, mask);
        return size ? resample_mask(mask, *size) : mask;
    }

    FlowMask mask_of(const Image& mask) const {
        return {mask_file ? std::optional(view_of(mask)) : std::nullopt, alpha};
    }

    void require_alpha(const Picture& frame, bool is_of_video = false) const {
        if (alpha && frame.view.layout != PixelLayout::rgba)
            refuse(frame.name, " has no alpha for --alpha to use",
                   is_of_video ? "; that of a video is not read, so save its frames as pictures" : "");
    }

    /// Refuses a clip of so many frames if --step or --reference reaches beyond it.
    void require_length(std::size_t frames) const {
        const ClipPlan& plan = clip.value();
        if (const std::size_t reach = plan.reference.value_or(plan.gap); reach >= frames)
            refuse(plan.reference ? "--reference is " : "--step is ", reach, ", but ", sources[0].path,
                   " has only ", frames, " frames");
    }

    FlowOutputs wanted(TimingDetail timing = TimingDetail::off) const {
        return {.backward = writes("--backward"),
                .confidence = writes("--confidence"),
                .half = half,
                .timing = timing};
    }

    FlowOptions options;
    File initial, mask_file;
    bool alpha;
    std::optional<Size> size;
    bool half = false;
    std::optional<ClipPlan> clip;
};

void flow_of_pair(const FlowJob& job) {
    std::vector<Picture> frames;
    Image initial;
    Image mask;
    const Engine engine = job.start([&] {
        std::vector<Image> images = read_images(job.sources, job.alpha);
        mask = job.mask_for(job.sources[0].path, images[0].size());
        for (Image& image : images) {
            frames.push_back({loaded(job.size ? resample_frame(image, *job.size) : std::move(image)),
                              job.sources[frames.size()].path});
            job.require_alpha(frames.back());
        }
        if (job.initial) {
            initial = io::read_flow(job.initial.path);
            require_same_size(job.initial.path, initial.size(), frames[0].name, frames[0].view.size);
        }
    });
    const FlowPair pair{frames[0].view,
                        frames[1].view,
                        job.initial ? std::optional(view_of(initial)) : std::nullopt,
                        {},
                        job.mask_of(mask)};
    job.run([&](TimingDetail timing) { return engine.flow(pair, job.options, job.wanted(timing)); });
}

/// Gives a stream the frames of a clip so that step n is the flow from the reference to frame n.
class ReferenceOrder {
public:
    ReferenceOrder(FlowStream& stream, ClipRun& clip, std::size_t reference)
        : stream_(stream), clip_(clip), reference_(reference) {}

    void add(const ClipFrame& frame) {
        if (frame.number < reference_)
            return earlier_.push_back(frame);
        if (frame.number == reference_) {
            submit_earlier(frame.pictures[0].view);
            stream_.restart();
            stream_.submit(frame.pictures[0].view);
        }
        submit(frame, frame.number);
    }

private:
    void submit(const ClipFrame& frame, std::size_t step) {
        stream_.submit(frame.pictures[0].view);
        clip_.expect(step, step, frame.time);
    }

    /// The motion is followed back to the first frame, so that the results come in order from there.
    void submit_earlier(const FrameView& reference) {
        stream_.submit(reference);
        for (std::size_t number = reference_; number > 1; --number)
            submit(earlier_[number - 1], ClipPlan::no_end);
        for (; !earlier_.empty(); earlier_.pop_front())
            submit(earlier_.front(), earlier_.front().number);
    }

    FlowStream& stream_;
    ClipRun& clip_;
    std::size_t reference_;
    std::deque<ClipFrame> earlier_;
};

void flow_of_clip(const FlowJob& job, const ClipPlan& plan) {
    ClipInput input = plan.open(job);
    if (input.first_clip().frame_count_is_exact())
        job.require_length(input.first_clip().frame_count().value());
    if (job.alpha)
        job.require_alpha(load(input.opening(0))[0], !input.reads_pictures());
    const Image mask = job.mask_file ? job.mask_for(input.opening(0)[0].name, input.stored_size()) : Image();
    ClipRun clip(job, plan, std::move(input));
    const Engine engine = open_engine(job.device);
    FlowStream stream(
        engine, job.options, job.wanted(),
        {plan.chained, static_cast<int>(plan.gap), plan.reference.has_value(), job.mask_of(mask)});
    ReferenceOrder against_reference(stream, clip, plan.reference.value_or(0));
    // The first frame since the stream's last restart.
    std::size_t origin = 0;
    const auto submit = [&](const ClipFrame& frame) {
        if (frame.pictures.empty())
            return job.require_length(frame.number);
        job.require_alpha(frame.pictures[0]);
        if (plan.reference)
            return against_reference.add(frame);
        if (!frame.follows) {
            stream.restart();
            origin = frame.number;
        }
        stream.submit(frame.pictures[0].view);
        if (frame.number >= origin + plan.gap)
            clip.expect(frame.number - plan.gap, frame.number - plan.gap);
    };
    clip.run(engine, submit, [&] { return stream.collect().value(); });
}

std::vector<Output> check_flow(const Arguments& arguments) {
    const FlowJob job(arguments);
    if (job.mask_file)
        warn_of_mask(job.mask_file, read_mask(job.mask_file));
    return job.outputs;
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
         {"--confidence", "FILE", "Confidence, from 0 (occluded or featureless) to 1: .png, .pfm or .npy"},
         {"--backward", "FILE", "Flow from B to A, in the formats of --output"},
         {"--initial", "FILE", "A flow to start from"},
         {"--mask", "FILE", "A picture that is black where A is to be left out"},
         {"--alpha", "", "Leave out what is transparent in each frame"},
         {"--resize", "WxH", "Resample the frames, and any mask, to this size first"},
         {"--half", "", "Write .npy in 16-bit floats"},
         {"--bound", "N", "Write flow to .jpg or .png as 8-bit x and y pictures, from -N to N pixels"}}};
    const FlagGroup clips =
        clip_flags({{"--warm-start", "",
                     "Start from the previous flow, except at a cut; results then depend on --frames"},
                    {"--step", "N", "The flow from each frame n to frame n + N [1]"},
                    {"--reference", "N",
                     "The flow from frame N to every frame, following the motion through the clip"}});
    return {"flow",
            "Dense optical flow between two frames, or through a clip",
            FlagGroups{files, clips, each_flags()} + option_flags<FlowOptions>() + timing_flags() +
                device_flags(),
            {"parallax flow a.png b.png -o flow.flo --picture flow.png",
             "parallax flow clip.mp4 -o flow/%06d.flo --picture flow.mp4",
             "parallax flow videos/ --each -o 'flow/{name}/%06d.flo' --skip-existing",
             "parallax flow test/ --reference 0 --preset precise --mask specimen.png -o shift/%04d.npy",
             "parallax flow a.png b.png -o flow.npy --preset fast --timing",
             "parallax flow a.png b.png -o flow.flo --backward back.flo --confidence trust.png"},
            [](const Arguments& arguments) {
                run_each(arguments, {"--output", "--picture", "--confidence", "--backward"}, check_flow,
                         run_flow);
            }};
}

} // namespace parallax::tools
