#include "cli/bench.hpp"
#include "cli/files.hpp"
#include "cli/session.hpp"
#include "cli/tuning.hpp"
#include "common/flow_parameters.hpp"

namespace parallax::tools {
namespace {

OptionGroup flow_options() {
    return tuning_options("Flow", {preset_option()}, flow_parameters(), FlowOptions());
}

FlowOptions chosen_options(const Arguments& arguments) {
    return tuned(FlowOptions(chosen_preset(arguments)), flow_parameters(), arguments);
}

void run_flow(const Arguments& arguments) {
    const FlowOptions options = chosen_options(arguments);
    const Colouring colouring = chosen_colouring(arguments, {"--output", "--backward"});
    check_files(arguments, {"A", "B", "--initial"},
                {{"--output", io::Content::flow},
                 {"--picture", io::Content::picture},
                 {"--confidence", io::Content::confidence},
                 {"--backward", io::Content::flow},
                 {"--timing-json", io::Content::text}});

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

    save_data(arguments, "--output", result.flow, colouring);
    save_data(arguments, "--backward", result.backward, colouring);
    save_picture(arguments, result.flow, colouring);
    save_confidence(arguments, result.confidence);
}

void run_bench(const Arguments& arguments) {
    const FlowOptions options = chosen_options(arguments);
    Bench bench(arguments, "A", "B");
    FlowPipeline pipeline(bench.device(), options);
    const FlowTargets targets{bench.create_target(2)};
    bench.measure([&] { pipeline.run(bench.first(), bench.second(), targets); },
                  [&] { return pipeline.gpu_memory_bytes(); });
}

} // namespace

Command flow_command() {
    const OptionGroup files{
        "Files",
        {{"A", "", "The first frame: PNG, JPEG, TIFF, BMP, PGM, PPM or PFM", true},
         {"B", "", "The second frame, of the same size", true},
         {"--output", "FILE", "Flow from A to B: .flo, .npy, KITTI .png, or .ppm for colours", true, "-o"},
         picture_option(),
         colour_motion_option(),
         {"--confidence", "FILE", "0 (occluded or featureless) to 1: .png, .pfm or .npy"},
         {"--backward", "FILE", "Flow from B to A, in the formats of --output"},
         {"--initial", "FILE", "A flow to start from"}}};
    return {"flow",
            "Dense optical flow between two frames",
            {files, flow_options(), timing_options(), device_options()},
            {"parallax flow a.png b.png -o flow.flo --picture flow.png",
             "parallax flow a.png b.png -o flow.npy --preset fast --timing",
             "parallax flow a.png b.png -o flow.flo --backward back.flo --confidence trust.png"},
            run_flow};
}

Command bench_flow_command() {
    return {"bench flow",
            "Time flow from resident 8-bit textures to the full-size result",
            {bench_options("A", "B"), flow_options(), device_options()},
            {"parallax bench flow a.png b.png --size 1920x1080 --json",
             "parallax bench flow a.png b.png --preset fast --timing"},
            run_bench};
}

} // namespace parallax::tools
