#include "cli/cameras.hpp"
#include "cli/clip_run.hpp"
#include "cli/mask_file.hpp"
#include "cli/report.hpp"
#include "cli/tuning.hpp"
#include "common/text.hpp"

#include <parallax/stream.hpp>

namespace parallax::tools {
namespace {

Domain length_units() {
    return Domain::reals(0.001, 1e6, {{"mm", 1}, {"cm", 10}, {"in", 25.4}, {"m", 1000}});
}

struct StereoJob : Job {
    explicit StereoJob(const Arguments& arguments)
        : Job(arguments, {arguments.file("L"), arguments.file("R")},
              {{arguments.file("--output"), io::Content::disparity},
               {arguments.file("--picture")},
               {arguments.file("--confidence"), io::Content::confidence, &Results::confidence},
               {arguments.file("--depth"), io::Content::depth, &Results::depth},
               {arguments.file("--cloud"), io::Content::cloud, nullptr}}),
          rig(arguments),
          options(chosen_options<StereoOptions>(arguments)), wanted{.confidence = writes("--confidence"),
                                                                    .depth = writes("--depth"),
                                                                    .points = writes("--cloud"),
                                                                    .pictures = writes("--cloud")},
          baseline_unit(arguments.value<double>("--baseline-unit", length_units())),
          depth_in_millimetres(arguments.file("--depth").has_extension(".png")),
          mask_file(arguments.file("--mask")) {
        other_inputs.push_back(mask_file);
        wanted.align_rows = arguments.has("--align-rows");
        wanted.least_confidence = arguments.value<float>("--min-confidence", Domain::reals(0, 1)).value_or(0);
        require_any_of({"--output", "--picture", "--depth", "--cloud"});
        wanted.least_point_confidence = arguments.value<float>("--cloud-confidence", Domain::reals(0, 1))
                                            .value_or(wanted.least_point_confidence);
        if (!arguments.file("--output").has_extension(".png"))
            arguments.forbid({"--scale"}, "a .png output");
        if (!wanted.points)
            arguments.forbid({"--cloud-confidence"}, "a --cloud");
        if (!wanted.depth && !wanted.points)
            arguments.forbid({"--baseline-unit", "--focal"}, "--depth or --cloud");
        else if (!rig.is_calibrated())
            refuse(wanted.depth ? "--depth" : "--cloud",
                   " needs the cameras' --calibration, or --focal and --baseline");
        if (names_a_clip(*this)) {
            clip.emplace(arguments, *this).needs = ClipPlan::Needs::one_frame;
            clip->provenance.include(options);
        } else {
            arguments.forbid({"--frames", "--skip-existing"}, "a clip");
        }
    }

    StereoPair pair_of(const std::vector<Picture>& pictures) const {
        StereoPair pair = rig.pair_of(pictures);
        if (mask_file)
            pair.mask = view_of(mask);
        return pair;
    }

    /// Reads the mask and the calibration for pictures like these, and says what the baseline and the units
    /// are.
    void calibrate(const std::vector<Picture>& pictures) {
        const StereoPair pair = rig.pair_of(pictures);
        if (mask_file) {
            mask = read_mask(mask_file);
            require_same_size(mask_file.path, mask.size(), "the left view", pair.left.size);
            warn_of_mask(mask_file, mask);
        }
        if (!rig.is_calibrated())
            return;
        const io::Calibration calibration = rig.read(pair);
        cameras = rig.cameras_of(calibration);
        if (!wanted.depth && !wanted.points)
            return;
        const std::optional<double> unit = baseline_unit ? baseline_unit : calibration.millimetres_per_unit;
        if (!unit && depth_in_millimetres)
            refuse(
                rig.baseline ? "nothing says what unit the baseline of "
                             : "the calibration does not say what unit its baseline of ",
                calibration.rig.baseline,
                " is in, and a .png holds millimetres; give --baseline-unit mm, cm, m, or the millimetres in "
                "one square of the board");
        encoding.millimetres_per_unit = unit.value_or(1);
        const std::string spelt = length_units().spell(encoding.millimetres_per_unit);
        const std::string name = !unit                    ? (rig.baseline ? "units" : "calibration units")
                                 : std::isdigit(spelt[0]) ? "units of " + spelt + " mm"
                                                          : spelt;
        print_note(join("the baseline is ", calibration.rig.baseline, ' ', name,
                        wanted.depth ? "; depth is in " + (depth_in_millimetres ? "mm" : name) : "",
                        wanted.points ? "; the cloud is in " + name : "",
                        calibration.kitti_camera == 2 ? "; KITTI's colour cameras"
                        : calibration.kitti_camera    ? "; KITTI's grey cameras"
                                                      : ""));
    }

    StereoResult with_advice(StereoResult result) const {
        for (Finding& finding : result.findings) {
            if (finding.code == Finding::Code::unrectified && rig.files.empty())
                finding.text += "; give its --calibration";
            if (finding.code == Finding::Code::unrectified && !wanted.align_rows)
                finding.text += "; --align-rows removes a drift of a few rows";
            if (finding.code == Finding::Code::guessed && wanted.least_confidence == 0)
                finding.text += "; --min-confidence 0.2 writes guesses as unknown";
        }
        return result;
    }

    RigChoice rig;
    StereoOptions options;
    StereoOutputs wanted;
    /// In millimetres.
    std::optional<double> baseline_unit;
    bool depth_in_millimetres;
    File mask_file;
    Image mask;
    std::optional<ClipPlan> clip;
    std::optional<StereoCameras> cameras;
};

void stereo_of_pair(StereoJob& job) {
    std::vector<Picture> pictures;
    const Engine engine = job.start([&] {
        pictures = read_pictures(job.sources);
        job.calibrate(pictures);
    });
    job.run([&](TimingDetail timing) {
        job.wanted.timing = timing;
        return job.with_advice(engine.stereo(job.pair_of(pictures), job.options, job.wanted, job.cameras));
    });
}

void stereo_of_clip(StereoJob& job, const ClipPlan& plan) {
    ClipRun clip(job, plan);
    job.calibrate(load(clip.input().opening(0)));
    const Engine engine = open_engine(job.device);
    StereoStream stream(engine, job.options, job.wanted, job.cameras);
    const auto submit = [&](const ClipFrame& frame) {
        if (frame.pictures.empty())
            return;
        stream.submit(job.pair_of(frame.pictures));
        clip.expect(frame.number, frame.number);
    };
    clip.run(engine, submit, [&] { return job.with_advice(stream.collect().value()); });
}

void run_stereo(const Arguments& arguments) {
    StereoJob job(arguments);
    if (job.clip)
        stereo_of_clip(job, *job.clip);
    else
        stereo_of_pair(job);
    job.save_options(job.options);
}

} // namespace

Command stereo_command() {
    const FlagGroup files{
        "Files",
        {{"L", "",
          "The left image; or a clip: a video, a folder, a pattern such as %04d.png, or - for YUV4MPEG",
          true},
         {"R", "", "The right image or clip, of the same size"},
         {"--output", "FILE", "Disparity of L: .pfm, .npy, 16-bit .png, .ppm for colours, or - to pipe .npy",
          false, "-o"},
         scale_flag(),
         clip_picture_flag(),
         colours_flag(),
         colour_range_flag(),
         {"--confidence", "FILE", "Confidence, from 0 (filled or featureless) to 1: .png, .pfm or .npy"},
         {"--min-confidence", "X", "Write pixels of lower confidence as unknown; 0.2 drops filled ones [0]"},
         {"--mask", "FILE", "A picture that is black where L is to be left out"}}};
    FlagGroup depth{
        "Depth",
        {{"--depth", "FILE",
          "Depth: 16-bit millimetres in .png; the baseline's unit in .pfm, .npy, or - to pipe .npy"},
         {"--cloud", "FILE", "Coloured points in the baseline's unit: .ply"},
         {"--cloud-confidence", "X",
          join("The least confidence of a point; 0 keeps filled pixels too [",
               StereoOutputs().least_point_confidence, "]")},
         with_words(
             {"--baseline-unit", "UNIT",
              "The baseline's unit: mm, cm, in, m, or a number of millimetres [the calibration format's]"},
             length_units())}};
    std::ranges::copy(ideal_rig_flags(), std::back_inserter(depth.flags));
    return {
        "stereo",
        "Disparity, depth and points from a stereo pair or clip",
        FlagGroups{files, camera_flags(), depth, clip_flags()} + option_flags<StereoOptions>() +
            timing_flags() + device_flags(),
        {"parallax stereo left.png right.png -o disparity.pfm --picture disparity.png",
         "parallax stereo l.png r.png --calibration left.yaml right.yaml --depth z.png --min-confidence 0.2",
         "parallax stereo both.mp4 --side-by-side -o disparity/%06d.pfm --disparities 128",
         "parallax stereo left.png right.png -o disparity.png --preset fast --disparities 128 --timing",
         "parallax stereo left.png right.png -o sparse.npy --method bm --window 11 --refine none"},
        run_stereo};
}

} // namespace parallax::tools
