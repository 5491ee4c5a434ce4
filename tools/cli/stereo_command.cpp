#include "cli/bench.hpp"
#include "cli/cameras.hpp"
#include "cli/clip_job.hpp"
#include "cli/depth_files.hpp"
#include "cli/stereo_options.hpp"
#include "cli/tuning.hpp"

namespace parallax::tools {
namespace {

struct StereoResult {
    LateImage disparity;
    LateImage confidence;
    /// Rectified, for the cloud's colours.
    Image left;
};

/// What the options ask for, checked before any work.
struct StereoTask {
    explicit StereoTask(const Arguments& arguments)
        : options(chosen_options<StereoOptions>(arguments)), range(options),
          colouring(chosen_colouring(arguments, {"--output"})), scale(chosen_scale(arguments)) {
        arguments.allow_only_if(has_extension(arguments, "--output", ".png"), "--scale", "a .png output");
        DepthFiles::check(arguments);
    }

    Image save(const Arguments& files, const StereoResult& result, const DepthFiles& depth,
               bool for_video) const {
        const Image disparity = result.disparity();
        const Image confidence = result.confidence();
        save_data(files, "--output", disparity, colouring, scale);
        save_confidence(files, confidence);
        depth.save(files, disparity, confidence, result.left);
        return save_picture(files, disparity, colouring, for_video);
    }

    StereoOptions options;
    RangeChoice range;
    Colouring colouring;
    std::optional<float> scale;
};

/// The GPU's part: it starts out holding the first pair, with a range that suits it.
struct StereoWork {
    StereoWork(const Arguments& arguments, Device& gpu, const StereoTask& task, const Cameras& cameras,
               const Image& left, const Image& right, bool opens_clip)
        : device(gpu), views(arguments, gpu, cameras, left, right),
          pipeline(gpu, with_fixed_range(task.options)), wants_cloud(arguments.has("--cloud")),
          wants_confidence(wants_cloud || arguments.has("--confidence")) {
        task.range.apply(pipeline, views.view(0), views.view(1), opens_clip);
    }

    void match() {
        pipeline.run(views.view(0), views.view(1),
                     {disparity.shaped(device, views.size(), 1),
                      wants_confidence ? confidence.shaped(device, views.size(), 1) : TextureView()});
    }

    StereoResult download() {
        return {disparity.download(device), confidence.download(device),
                wants_cloud ? device.download(views.view(0)) : Image()};
    }

    Device& device;
    RectifiedViews views;
    StereoPipeline pipeline;
    bool wants_cloud;
    bool wants_confidence;
    FrameTexture disparity;
    FrameTexture confidence;
};

void stereo_of_pair(const Arguments& arguments, const StereoTask& task, std::vector<Output> outputs) {
    outputs.push_back({"--timing-json", io::Content::text});
    check_files(arguments, {"L", "R", "--calibration"}, outputs);
    std::pair<Image, Image> pair;
    std::optional<Cameras> cameras;
    std::optional<DepthFiles> depth;
    Session session(arguments, [&] {
        pair = read_views(arguments);
        depth.emplace(arguments, cameras.emplace(arguments, pair.first, pair.second));
    });
    StereoWork work(arguments, session.device(), task, *cameras, pair.first, pair.second, false);
    session.run_timed([&] { work.match(); });
    task.save(arguments, work.download(), *depth, false);
}

void stereo_of_clip(const Arguments& arguments, const StereoTask& task, const std::vector<Output>& outputs) {
    ClipJob job(arguments, {.sources = view_sources(arguments),
                            .outputs = outputs,
                            .pairing = Pairing::left_and_right,
                            .colour = io::ClipReader::Colour::as_stored});
    const Unit opening = job.opening();
    const Cameras cameras(arguments, *opening.first, *opening.second);
    const DepthFiles depth(arguments, cameras);
    Session session(arguments, [] {});
    StereoWork work(arguments, session.device(), task, cameras, *opening.first, *opening.second, true);
    job.run([&](const Unit& unit) {
        work.views.load(*unit.first, *unit.second);
        task.range.follow(work.pipeline, work.views.view(0), work.views.view(1));
        work.match();
        job.emit(unit.index, [task, depth, result = work.download()](const Arguments& files, bool for_video) {
            return task.save(files, result, depth, for_video);
        });
    });
}

void run_stereo(const Arguments& arguments) {
    const std::vector<std::string> sources = view_sources(arguments);
    require_an_output(arguments, {"--output", "--picture", "--depth", "--cloud"});
    const StereoTask task(arguments);
    const std::vector<Output> outputs{{"--output", io::Content::disparity},
                                      {"--picture", io::Content::picture},
                                      {"--confidence", io::Content::confidence},
                                      {"--depth", io::Content::depth},
                                      {"--cloud", io::Content::cloud}};
    if (is_clip_job(arguments, sources, outputs, clip_flags()))
        stereo_of_clip(arguments, task, outputs);
    else
        stereo_of_pair(arguments, task, outputs);
    save_options(arguments, task.options);
}

void run_stereo_bench(const Arguments& arguments) {
    const StereoOptions options = chosen_options<StereoOptions>(arguments);
    const RangeChoice range(options);
    Bench bench(arguments, "L", "R");
    StereoPipeline pipeline(bench.device(), with_fixed_range(options));
    range.apply(pipeline, bench.first(), bench.second());
    const StereoTargets targets{bench.create_target(1)};
    bench.measure([&] { pipeline.run(bench.first(), bench.second(), targets); },
                  [&] { return pipeline.gpu_memory_bytes(); });
    save_options(arguments, options);
}

} // namespace

Command stereo_command() {
    const FlagGroup files{
        "Files",
        {{"L", "",
          "The left image; or a clip: a video, a folder, a pattern such as %04d.png, or - for YUV4MPEG",
          true},
         {"R", "", "The right image or clip, of the same size"},
         {"--output", "FILE", "The left image's disparity: .pfm, .npy, 16-bit .png, or .ppm for colours",
          false, "-o"},
         scale_flag(),
         clip_picture_flag(),
         colours_flag(),
         colour_range_flag(),
         {"--confidence", "FILE", "0 (filled or featureless) to 1: .png, .pfm or .npy"}}};
    return {"stereo",
            "Disparity, depth and points from a stereo pair or clip",
            FlagGroups{files, camera_flags(), depth_flags(), clip_flags()} + option_flags<StereoOptions>() +
                timing_flags() + device_flags(),
            {"parallax stereo left.png right.png -o disparity.pfm --picture disparity.png",
             "parallax stereo l.png r.png --calibration left.yaml right.yaml --depth z.png --cloud z.ply",
             "parallax stereo both.mp4 --side-by-side -o disparity/%06d.pfm --disparities 128",
             "parallax stereo left.png right.png -o disparity.png --preset fast --disparities 128 --timing",
             "parallax stereo left.png right.png -o sparse.npy --method bm --window 11 --refine none"},
            run_stereo};
}

Command bench_stereo_command() {
    return {"bench stereo",
            "Time stereo from resident 8-bit textures to the refined, full-size result",
            FlagGroups{bench_flags("L", "R")} + option_flags<StereoOptions>() + device_flags(),
            {"parallax bench stereo left.png right.png --size 1920x1080 --disparities 256 --json",
             "parallax bench stereo left.png right.png --method guided --timing"},
            run_stereo_bench};
}

} // namespace parallax::tools
