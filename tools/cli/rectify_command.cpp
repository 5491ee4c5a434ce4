#include "cli/cameras.hpp"
#include "cli/report.hpp"
#include "cli/session.hpp"
#include "cli/stereo_options.hpp"
#include "common/samples.hpp"
#include "common/text.hpp"

#include <parallax/clip.hpp>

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

/// In a type that a picture file can hold.
Image download_picture(Device& device, TextureView view) {
    Image picture = device.download(view);
    if (picture.type() != SampleType::f32)
        return picture;
    const Texture narrowed = device.create_texture(picture.size(), picture.channels(), SampleType::u16);
    device.upload(picture, narrowed);
    return device.download(narrowed);
}

void run_rectify(const Arguments& arguments) {
    const std::vector<Output> outputs{{"--left", io::Content::picture},
                                      {"--right", io::Content::picture},
                                      {"--picture", io::Content::picture},
                                      {"--left-map", io::Content::flow},
                                      {"--right-map", io::Content::flow}};
    for (const std::string& source : view_sources(arguments))
        if (io::is_clip(arguments.text(source)))
            refuse(arguments.text(source), ": rectify takes no clips, only a pair of pictures; 'parallax "
                                           "stereo --calibration' rectifies a clip as it matches");
    if (!arguments.has("--calibration"))
        refuse("--calibration is required; see 'parallax rectify --help'");
    for (const char* option : {"--left-map", "--right-map"}) {
        if (arguments.has(option) && arguments.has("--rectified"))
            refuse(option, " describes a warp, and --rectified pictures are not warped");
        if (arguments.has(option) && !has_extension(arguments, option, ".npy"))
            refuse(arguments.text(option), ": the extension for a map must be .npy");
    }
    check_files(arguments, {"L", "R", "--calibration"}, outputs);

    std::pair<Image, Image> pair;
    std::optional<Cameras> cameras;
    Session session(arguments, [&] {
        pair = read_views(arguments);
        cameras.emplace(arguments, pair.first, pair.second);
    });
    const RectifiedViews views(arguments, session.device(), *cameras, pair.first, pair.second);
    const StereoRig& rig = cameras->calibration->rig;
    for (const char* option : {"--left-map", "--right-map"})
        if (arguments.has(option) && rig.needs_rectifying() && !views.is_warped())
            refuse(option, " describes a warp, and these pictures are not warped; give a raw pair");
    warn_if_swapped(StereoPipeline(session.device()).survey(views.view(0), views.view(1)));
    const Image left = download_picture(session.device(), views.view(0));
    const Image right = download_picture(session.device(), views.view(1));
    for (const auto& [option, picture, camera] :
         {std::tuple("--left", &left, &rig.left), {"--right", &right, &rig.right}}) {
        if (arguments.has(option))
            io::write_picture(arguments.text(option), *picture);
        if (const std::string map = join(option, "-map"); arguments.has(map))
            io::write_flow(arguments.text(map), rectification_map(*camera, rig.rectified_size));
    }
    if (arguments.has("--picture"))
        io::write_picture(arguments.text("--picture"), ruled_pair(left, right));

    const Pinhole& ideal = rig.left.ideal;
    print(arguments, {{"warped", views.is_warped()},
                      {"matches", static_cast<std::size_t>(views.alignment().matches)},
                      {"row_error_before", cameras->alignment.error, "px"},
                      {"row_error", views.alignment().error, "px"},
                      {"fx", ideal.fx, "px"},
                      {"fy", ideal.fy, "px"},
                      {"cx", ideal.cx, "px"},
                      {"cy", ideal.cy, "px"},
                      {"doffs", rig.right.ideal.cx - ideal.cx, "px"},
                      {"baseline", rig.baseline}});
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
            run_rectify};
}

} // namespace parallax::tools
