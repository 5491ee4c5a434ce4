#include "cli/cameras.hpp"
#include "cli/clip_run.hpp"
#include "cli/report.hpp"
#include "common/samples.hpp"
#include "common/text.hpp"

#include <parallax/stream.hpp>

#include <algorithm>

namespace parallax::tools {
namespace {

/// The two next to each other as their cameras are, under lines that should cross the same things in both.
ResultArray ruled_pair(const Image& left, const Image& right, bool stacked) {
    const Size size = left.size();
    const auto picture = std::make_shared<Image>(
        stacked ? Size{size.width, 2 * size.height} : Size{2 * size.width, size.height}, 3, SampleType::u8);
    const int spacing = std::max(16, (stacked ? size.width : size.height) / 24);
    for (int y = 0; y < picture->height(); ++y)
        for (int x = 0; x < picture->width(); ++x)
            for (int channel = 0; channel < 3; ++channel) {
                const Image& view = x < size.width && y < size.height ? left : right;
                const float sample =
                    sample_of(view, x % size.width, y % size.height, view.channels() == 1 ? 0 : channel);
                const long level = std::lround(255 * sample / white_of(view.type()));
                const int line = stacked ? x : y;
                const int rule = channel == line / spacing % 2 ? 255 : 0;
                picture->at<std::uint8_t>(x, y, channel) = line % spacing == spacing / 2 ? rule : level;
            }
    return {{picture, picture->bytes().data()}, picture->size(), 3, SampleFormat::u8};
}

struct RectifyJob : Job {
    explicit RectifyJob(const Arguments& arguments)
        : Job(arguments, {arguments.file("L"), arguments.file("R")},
              {{arguments.file("--left"), io::Content::picture, &Results::left},
               {arguments.file("--right"), io::Content::picture, &Results::right},
               {arguments.file("--picture")}}),
          rig(arguments), wanted{.disparity = false,
                                 .pictures = true,
                                 .align_rows = arguments.has("--align-rows")},
          left_map{arguments.file("--left-map"), io::Content::flow}, right_map{arguments.file("--right-map"),
                                                                               io::Content::flow},
          json(arguments.has("--json")) {
        if (rig.files.empty())
            refuse("--calibration is required; see 'parallax rectify --help'");
        for (const Output& map : {left_map, right_map}) {
            if (map && rig.rectified)
                refuse(map.flag, " describes a warp, and --rectified pictures are not warped");
            if (map && !map.has_extension(".npy"))
                refuse(map.path, ": the extension for a map must be .npy");
        }
        if (right_map && wanted.align_rows)
            refuse("--right-map holds the calibration's warp, and cannot follow --align-rows");
        if (json && pipes_video())
            refuse("standard output can take only one of --json and a video");
        if (names_a_clip(*this))
            clip.emplace(arguments, *this).needs = ClipPlan::Needs::one_frame;
        if (!clip || outputs.empty())
            arguments.forbid({"--frames", "--skip-existing"}, "a clip's --left, --right or --picture");
    }

    bool pipes_video() const { return std::ranges::count(outputs, "-", &Output::path) > 0; }

    Results results_of(const StereoResult& result) const {
        Results results(result);
        if (writes("--picture"))
            results.main =
                ruled_pair(result.left.image(), result.right.image(), cameras.rig.second != Placement::right);
        return results;
    }

    /// Refuses maps of a warp that `result` did not get.
    void check_maps(const StereoResult& result) const {
        for (const Output& map : {left_map, right_map})
            if (map && cameras.rig.needs_rectifying() && !result.warped)
                refuse(map.flag, " describes a warp, and these pictures are not warped; give a raw pair");
    }

    void save_maps() const {
        for (const auto& [map, camera] :
             {std::pair(left_map, cameras.rig.left), {right_map, cameras.rig.right}})
            if (map)
                io::write_flow(map.path, rectification_map(camera, cameras.rig.rectified_size));
    }

    RigChoice rig;
    StereoOutputs wanted;
    Output left_map, right_map;
    bool json;
    std::optional<ClipPlan> clip;
    StereoCameras cameras;
};

Figures figures_of(const Engine& engine, const RectifyJob& job, const StereoPair& pair,
                   const StereoResult& result) {
    const StereoRig& rig = job.cameras.rig;
    const RowAlignment after = result.alignment.value();
    RowAlignment before = after;
    if (result.warped || job.wanted.align_rows) {
        StereoCameras unwarped{make_ideal_rig(1, 1, rig.raw_size)};
        unwarped.rig.second = rig.second;
        before = engine.stereo(pair, StereoOptions(), {.disparity = false, .pictures = true}, unwarped)
                     .alignment.value();
    }
    const Pinhole& ideal = rig.left.ideal;
    return {{"warped", result.warped},
            {"matches", static_cast<std::size_t>(after.matches)},
            {"row_error_before", before.error, "px"},
            {"row_error", after.error, "px"},
            {"fx", ideal.fx, "px"},
            {"fy", ideal.fy, "px"},
            {"cx", ideal.cx, "px"},
            {"cy", ideal.cy, "px"},
            {"doffs", rig.disparity_offset(), "px"},
            {"baseline", rig.baseline}};
}

void rectify_pair(RectifyJob& job) {
    std::vector<Output> files = job.outputs;
    files.insert(files.end(), {job.left_map, job.right_map});
    job.check(files);
    std::vector<Picture> pictures;
    const Engine engine = job.start([&] {
        pictures = read_pictures(job.sources);
        job.cameras = job.rig.cameras_of(job.rig.read(job.rig.pair_of(pictures)));
    });
    const StereoPair pair = job.rig.pair_of(pictures);
    const StereoResult result = engine.stereo(pair, StereoOptions(), job.wanted, job.cameras);
    job.check_maps(result);
    job.run([&](TimingDetail) { return job.results_of(result); });
    job.save_maps();
    print(figures_of(engine, job, pair, result), job.json);
}

/// The maps and the figures are of the first pair.
void rectify_clip(RectifyJob& job, const ClipPlan& plan) {
    job.check({job.left_map, job.right_map});
    ClipRun clip(job, plan);
    const std::vector<Picture> first = load(clip.input().opening(0));
    const StereoPair pair = job.rig.pair_of(first);
    job.cameras = job.rig.cameras_of(job.rig.read(pair));
    const Engine engine = open_engine(job.device);
    const StereoResult result = engine.stereo(pair, StereoOptions(), job.wanted, job.cameras);
    job.check_maps(result);
    if (job.outputs.empty()) {
        print_findings(result.findings);
    } else {
        StereoStream stream(engine, StereoOptions(), job.wanted, job.cameras);
        const auto submit = [&](const ClipFrame& frame) {
            if (frame.pictures.empty())
                return;
            stream.submit(job.rig.pair_of(frame.pictures));
            clip.expect(frame.number, frame.number);
        };
        clip.run(engine, submit, [&] { return job.results_of(stream.collect().value()); });
    }
    job.save_maps();
    if (!job.pipes_video())
        print(figures_of(engine, job, pair, result), job.json);
}

void run_rectify(const Arguments& arguments) {
    RectifyJob job(arguments);
    if (job.clip)
        rectify_clip(job, *job.clip);
    else
        rectify_pair(job);
}

} // namespace

Command rectify_command() {
    const FlagGroup files{
        "Files",
        {{"L", "", "The left camera's picture or clip", true},
         {"R", "", "The right camera's, of the same size"},
         {"--left", "FILE", "The rectified left picture: .png or .ppm; for a clip also a video"},
         {"--right", "FILE", "The rectified right picture"},
         {"--picture", "FILE", "Both under ruled lines, to check that the rows line up"},
         {"--left-map", "FILE", "Each rectified pixel's x and y in L: .npy"},
         {"--right-map", "FILE", "The same for R"},
         json_flag()}};
    return {"rectify",
            "Undistort and rectify a pair or a clip, and measure how well its rows line up",
            {files, camera_flags(), clip_flags(), device_flags()},
            {"parallax rectify l.png r.png --calibration left.yaml right.yaml --left L.png --right R.png",
             "parallax rectify l.png r.png --calibration intrinsics.yml extrinsics.yml --picture rows.png",
             "parallax rectify both.mp4 --side-by-side --calibration rig.yml --left L.mp4 --right R.mp4"},
            run_rectify};
}

} // namespace parallax::tools
