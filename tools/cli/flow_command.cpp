#include "cli/bench.hpp"
#include "cli/clip_job.hpp"
#include "cli/frame_texture.hpp"
#include "cli/report.hpp"
#include "cli/tuning.hpp"
#include "common/text.hpp"

#include <parallax/video.hpp>

namespace parallax::tools {
namespace {

FlagGroup flow_clip_flags() {
    return clip_flags({{"--warm-start", "",
                        "Start from the last frame's flow, except at a cut; a split job then differs"}});
}

std::vector<Output> flow_outputs() {
    return {{"--output", io::Content::flow},
            {"--picture", io::Content::picture},
            {"--confidence", io::Content::confidence},
            {"--backward", io::Content::flow}};
}

Image save_flow(const Arguments& files, const FlowImages& result, const Colouring& colouring,
                bool for_video) {
    save_data(files, "--output", result.flow, colouring);
    save_data(files, "--backward", result.backward, colouring);
    save_confidence(files, result.confidence);
    return save_picture(files, result.flow, colouring, for_video);
}

void flow_of_pair(const Arguments& arguments, const FlowOptions& options, const Colouring& colouring) {
    std::vector<Output> outputs = flow_outputs();
    outputs.push_back({"--timing-json", io::Content::text});
    check_files(arguments, {"A", "B", "--initial"}, outputs);

    std::pair<Image, Image> frames;
    Image initial;
    Session session(arguments, [&] {
        frames = io::read_pair(arguments.text("A"), arguments.text("B"));
        if (arguments.has("--initial")) {
            initial = io::read_flow(arguments.text("--initial"));
            require_same_size(arguments, "--initial", initial.size(), "A", frames.first.size());
        }
    });

    FlowPipeline pipeline(session.device(), options);
    const FlowRequest request{.backward = arguments.has("--backward"),
                              .confidence = arguments.has("--confidence"),
                              .initial = initial.empty() ? nullptr : &initial};
    FlowImages result;
    session.run_timed([&] { result = pipeline.run(frames.first, frames.second, request); });
    save_flow(arguments, result, colouring, false);
}

void flow_of_clip(const Arguments& arguments, const FlowOptions& options, const Colouring& colouring) {
    arguments.forbid("--initial", "a single pair; a clip takes --warm-start");
    const bool seeded = arguments.has("--warm-start");
    ClipJob job(arguments, {.sources = {"A"}, .outputs = flow_outputs(), .chained = seeded});
    Session session(arguments, [] {});
    Device& device = session.device();
    FlowPipeline pipeline(device, options);
    CutDetector cuts(device);
    FrameTexture first;
    FrameTexture second;
    FrameTexture flow;
    FrameTexture backward;
    FrameTexture confidence;
    SharedImage uploaded;
    TextureView seed;
    job.run([&](const Unit& unit) {
        if (std::exchange(uploaded, unit.second) == unit.first)
            std::swap(first, second);
        else
            first.holding(device, *unit.first);
        second.holding(device, *unit.second);
        const Size size = unit.first->size();
        const FlowTargets targets{
            flow.shaped(device, size, 2),
            arguments.has("--backward") ? backward.shaped(device, size, 2) : TextureView(),
            arguments.has("--confidence") ? confidence.shaped(device, size, 1) : TextureView()};
        pipeline.run(first.view(), second.view(), targets, seed);
        const bool cut = cuts.is_cut(first.view(), second.view(), targets.flow);
        if (cut)
            print_note(join("a scene cut between frames ", unit.index, " and ", unit.index + 1));
        seed = seeded && !cut ? targets.flow : TextureView();

        job.emit(unit.index,
                 [colouring, flow = flow.download(device), backward = backward.download(device),
                  confidence = confidence.download(device)](const Arguments& files, bool for_video) {
                     return save_flow(files, {flow(), backward(), confidence()}, colouring, for_video);
                 });
    });
}

void run_flow(const Arguments& arguments) {
    require_an_output(arguments, {"--output", "--picture"});
    const FlowOptions options = chosen_options<FlowOptions>(arguments);
    const Colouring colouring = chosen_colouring(arguments, {"--output", "--backward"});
    if (!arguments.has("B"))
        flow_of_clip(arguments, options, colouring);
    else if (is_clip_job(arguments, {"A", "B"}, flow_outputs(), flow_clip_flags()))
        refuse("two pictures give one flow; a clip is given alone, as a video, a folder or a pattern");
    else
        flow_of_pair(arguments, options, colouring);
    save_options(arguments, options);
}

void run_bench(const Arguments& arguments) {
    const FlowOptions options = chosen_options<FlowOptions>(arguments);
    Bench bench(arguments, "A", "B");
    FlowPipeline pipeline(bench.device(), options);
    const FlowTargets targets{bench.create_target(2)};
    bench.measure([&] { pipeline.run(bench.first(), bench.second(), targets); },
                  [&] { return pipeline.gpu_memory_bytes(); });
    save_options(arguments, options);
}

} // namespace

Command flow_command() {
    const FlagGroup files{
        "Files",
        {{"A", "",
          "The first frame; or a clip: a video, a folder, a pattern such as %04d.png, or - for YUV4MPEG",
          true},
         {"B", "", "The second frame, of the same size: PNG, JPEG, TIFF, BMP, PGM, PPM or PFM"},
         {"--output", "FILE", "Flow from A to B: .flo, .npy, KITTI .png, or .ppm for colours", false, "-o"},
         clip_picture_flag(),
         colour_motion_flag(),
         {"--confidence", "FILE", "0 (occluded or featureless) to 1: .png, .pfm or .npy"},
         {"--backward", "FILE", "Flow from B to A, in the formats of --output"},
         {"--initial", "FILE", "A flow to start from"}}};
    return {"flow",
            "Dense optical flow between two frames, or through a clip",
            FlagGroups{files, flow_clip_flags()} + option_flags<FlowOptions>() + timing_flags() +
                device_flags(),
            {"parallax flow a.png b.png -o flow.flo --picture flow.png",
             "parallax flow clip.mp4 -o flow/%06d.flo --picture flow.mp4",
             "parallax flow a.png b.png -o flow.npy --preset fast --timing",
             "parallax flow a.png b.png -o flow.flo --backward back.flo --confidence trust.png"},
            run_flow};
}

Command bench_flow_command() {
    return {"bench flow",
            "Time flow from resident 8-bit textures to the full-size result",
            FlagGroups{bench_flags("A", "B")} + option_flags<FlowOptions>() + device_flags(),
            {"parallax bench flow a.png b.png --size 1920x1080 --json",
             "parallax bench flow a.png b.png --preset fast --timing"},
            run_bench};
}

} // namespace parallax::tools
