#include "cli/cameras.hpp"
#include "cli/job.hpp"
#include "cli/report.hpp"
#include "common/samples.hpp"
#include "common/text.hpp"

#include <algorithm>

namespace parallax::tools {
namespace {

/// The two side by side, under lines that should cross the same things in both.
Image ruled_pair(const Image& left, const Image& right) {
    const int width = left.width();
    Image picture({2 * width, left.height()}, 3, SampleType::u8);
    const int spacing = std::max(16, left.height() / 24);
    for (int y = 0; y < picture.height(); ++y)
        for (int x = 0; x < picture.width(); ++x)
            for (int channel = 0; channel < 3; ++channel) {
                const Image& view = x < width ? left : right;
                const float sample = sample_of(view, x % width, y, view.channels() == 1 ? 0 : channel);
                const long level = std::lround(255 * sample / white_of(view.type()));
                const int rule = channel == y / spacing % 2 ? 255 : 0;
                picture.at<std::uint8_t>(x, y, channel) = y % spacing == spacing / 2 ? rule : level;
            }
    return picture;
}

struct RectifyJob : Job {
    explicit RectifyJob(const Arguments& arguments)
        : Job(arguments, {arguments.file("L"), arguments.file("R")}, {}),
          rig(arguments), left{arguments.file("--left")}, right{arguments.file("--right")},
          ruled{arguments.file("--picture")}, left_map{arguments.file("--left-map"), io::Content::flow},
          right_map{arguments.file("--right-map"), io::Content::flow}, json(arguments.has("--json")) {
        outputs = {left, right, ruled, left_map, right_map};
        for (const File& source : sources)
            if (io::is_clip(source.path))
                refuse(source.path, ": rectify takes no clips, only a pair of pictures; 'parallax stereo "
                                    "--calibration' rectifies a clip as it matches");
        if (rig.files.empty())
            refuse("--calibration is required; see 'parallax rectify --help'");
        for (const Output& map : {left_map, right_map}) {
            if (map && rig.rectified)
                refuse(map.flag, " describes a warp, and --rectified pictures are not warped");
            if (map && !map.has_extension(".npy"))
                refuse(map.path, ": the extension for a map must be .npy");
        }
    }

    RigChoice rig;
    Output left, right, ruled, left_map, right_map;
    bool json;
};

void rectify(const RectifyJob& job) {
    std::vector<Picture> pictures;
    StereoCameras cameras;
    const Engine engine = job.start([&] {
        pictures = read_pictures(job.sources);
        cameras = job.rig.cameras_of(job.rig.read(stereo_pair(pictures)));
    });
    const auto run = [&](const std::optional<StereoCameras>& through) {
        return engine.stereo(stereo_pair(pictures), StereoOptions(), {.disparity = false, .pictures = true},
                             through);
    };
    const StereoResult result = run(cameras);
    print_findings(result.findings);
    const StereoRig& rig = cameras.rig;
    for (const auto& [map, camera] : {std::pair(job.left_map, rig.left), {job.right_map, rig.right}}) {
        if (map && rig.needs_rectifying() && !result.warped)
            refuse(map.flag, " describes a warp, and these pictures are not warped; give a raw pair");
        if (map)
            io::write_flow(map.path, rectification_map(camera, rig.rectified_size));
    }
    save(job.left, result.left.image(), {});
    save(job.right, result.right.image(), {});
    if (job.ruled)
        save(job.ruled, ruled_pair(result.left.image(), result.right.image()), {});

    const RowAlignment after = result.alignment.value();
    const RowAlignment before = result.warped ? run(std::nullopt).alignment.value() : after;
    const Pinhole& ideal = rig.left.ideal;
    print({{"warped", result.warped},
           {"matches", static_cast<std::size_t>(after.matches)},
           {"row_error_before", before.error, "px"},
           {"row_error", after.error, "px"},
           {"fx", ideal.fx, "px"},
           {"fy", ideal.fy, "px"},
           {"cx", ideal.cx, "px"},
           {"cy", ideal.cy, "px"},
           {"doffs", rig.right.ideal.cx - ideal.cx, "px"},
           {"baseline", rig.baseline}},
          job.json);
}

} // namespace

Command rectify_command() {
    const FlagGroup files{
        "Files",
        {{"L", "", "The left camera's picture", true},
         {"R", "", "The right camera's, of the same size"},
         {"--left", "FILE", "The rectified left picture: .png or .ppm"},
         {"--right", "FILE", "The rectified right picture"},
         {"--picture", "FILE", "Both under horizontal lines, to check that the rows line up"},
         {"--left-map", "FILE", "Each rectified pixel's x and y in L: .npy"},
         {"--right-map", "FILE", "The same for R"},
         json_flag()}};
    return {"rectify",
            "Undistort and rectify a pair, and measure how well its rows line up",
            {files, camera_flags(), device_flags()},
            {"parallax rectify l.png r.png --calibration left.yaml right.yaml --left L.png --right R.png",
             "parallax rectify l.png r.png --calibration intrinsics.yml extrinsics.yml --picture rows.png"},
            [](const Arguments& arguments) { rectify(RectifyJob(arguments)); }};
}

} // namespace parallax::tools
