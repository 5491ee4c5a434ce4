#include "cli/bench.hpp"
#include "cli/files.hpp"
#include "cli/session.hpp"
#include "cli/stereo_options.hpp"

namespace parallax::tools {
namespace {

OptionGroup default_refinement_options() {
    return refinement_options("all but bilateral; fast has no median", StereoOptions().refinement);
}

void run_stereo(const Arguments& arguments) {
    const StereoOptions options = chosen_stereo_options(arguments);
    const RangeChoice range(arguments);
    const Colouring colouring = chosen_colouring(arguments, {"--output"});
    const std::optional<float> scale = chosen_scale(arguments);
    arguments.allow_only_if(has_extension(arguments, "--output", ".png"), "--scale", "a .png output");
    check_files(arguments, {"L", "R"},
                {{"--output", io::Content::disparity},
                 {"--picture", io::Content::picture},
                 {"--confidence", io::Content::confidence},
                 {"--timing-json", io::Content::text}});

    std::pair<Image, Image> pair;
    Session session(arguments, [&] { pair = io::read_pair(arguments.text("L"), arguments.text("R")); });
    Device& device = session.device();
    const Texture left = device.upload(pair.first);
    const Texture right = device.upload(pair.second);
    StereoPipeline pipeline(device, options);
    range.apply(pipeline, left, right);

    const bool wants_confidence = arguments.has("--confidence");
    const Texture disparity = device.create_texture(left.size(), 1, SampleType::f32);
    const Texture confidence =
        wants_confidence ? device.create_texture(left.size(), 1, SampleType::f32) : Texture();
    session.run_timed([&] { pipeline.run(left, right, {disparity, confidence}); });

    const Image result = device.download(disparity);
    save_data(arguments, "--output", result, colouring, scale);
    save_picture(arguments, result, colouring);
    if (wants_confidence)
        save_confidence(arguments, device.download(confidence));
}

void run_bench(const Arguments& arguments) {
    const StereoOptions options = chosen_stereo_options(arguments);
    const RangeChoice range(arguments);
    Bench bench(arguments, "L", "R");
    StereoPipeline pipeline(bench.device(), options);
    range.apply(pipeline, bench.first(), bench.second());
    const StereoTargets targets{bench.create_target(1)};
    bench.measure([&] { pipeline.run(bench.first(), bench.second(), targets); },
                  [&] { return pipeline.gpu_memory_bytes(); });
}

} // namespace

Command stereo_command() {
    const OptionGroup files{
        "Files",
        {{"L", "", "The left image of a rectified pair: PNG, JPEG, TIFF, BMP, PGM, PPM or PFM", true},
         {"R", "", "The right image, of the same size", true},
         {"--output", "FILE", "The left image's disparity: .pfm, .npy, 16-bit .png, or .ppm for colours",
          true, "-o"},
         scale_option(),
         picture_option(),
         colours_option(),
         colour_range_option(),
         {"--confidence", "FILE", "0 (filled or featureless) to 1: .png, .pfm or .npy"}}};
    return {"stereo",
            "Disparity from a rectified stereo pair",
            {files, matching_options(), default_refinement_options(), timing_options(), device_options()},
            {"parallax stereo left.png right.png -o disparity.pfm --picture disparity.png",
             "parallax stereo left.png right.png -o disparity.png --preset fast --disparities 128 --timing",
             "parallax stereo left.png right.png -o sparse.npy --method bm --window 11 --refine none"},
            run_stereo};
}

Command bench_stereo_command() {
    return {"bench stereo",
            "Time stereo from resident 8-bit textures to the refined, full-size result",
            {bench_options("L", "R"), matching_options(), default_refinement_options(), device_options()},
            {"parallax bench stereo left.png right.png --size 1920x1080 --disparities 256 --json",
             "parallax bench stereo left.png right.png --method guided --timing"},
            run_bench};
}

} // namespace parallax::tools
