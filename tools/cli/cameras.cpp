#include "cli/cameras.hpp"

#include "cli/report.hpp"
#include "common/text.hpp"

namespace parallax::tools {
namespace {

Domain lens_models() {
    return Domain::choices({"rational", "fisheye"});
}

Domain kitti_pairs() {
    return Domain::choices({"grey", "colour"});
}

} // namespace

FlagGroup calibration_flags() {
    return {
        "Cameras",
        {{"--calibration", "FILE...", "The files of OpenCV, ROS, Kalibr, EuRoC, Middlebury or KITTI"},
         {"--rectified", "", "The pictures have been rectified with this calibration already"},
         with_words({"--lens", "NAME",
                     "The lens model, where the file does not say: rational (includes plumb-bob) or fisheye"},
                    lens_models()),
         with_words({"--kitti-cameras", "NAME",
                     "KITTI's pair: grey (cameras 0 and 1) or colour (2 and 3) [as the pictures are]"},
                    kitti_pairs())}};
}

FlagGroup camera_flags() {
    FlagGroup group = calibration_flags();
    group.flags.insert(group.flags.begin(),
                       {{"--side-by-side", "", "L holds both views, the left one first; there is no R"},
                        {"--top-bottom", "", "L holds both views, the left one above; there is no R"}});
    group.flags.push_back(
        {"--align-rows", "", "Measure and remove the vertical offset that a rig's drift leaves"});
    return group;
}

std::vector<Flag> ideal_rig_flags() {
    return {{"--focal", "X", "In place of a calibration: a rectified pair's focal length, in pixels"},
            {"--baseline", "X", "With --focal: the distance between the cameras"}};
}

RigChoice::RigChoice(const Arguments& arguments)
    : top_bottom(arguments.has("--top-bottom")), rectified(arguments.has("--rectified")),
      kitti_colour(arguments.value<bool>("--kitti-cameras", kitti_pairs())),
      lens(arguments.value<LensModel>("--lens", lens_models())),
      focal_length(arguments.value<double>("--focal", Domain::reals(0.001, 1e6))),
      baseline(arguments.value<double>("--baseline", Domain::reals(0.00001, 1e6))) {
    for (const File& file : arguments.files("--calibration"))
        files.emplace_back(file.path);
    if (files.empty())
        arguments.forbid({"--rectified", "--lens", "--kitti-cameras"}, "a --calibration");
    else
        arguments.forbid({"--focal", "--baseline"}, "a pair without a --calibration");
    if (focal_length.has_value() != baseline.has_value())
        refuse(baseline ? "--baseline needs --focal too" : "--focal needs --baseline too");
    const bool is_side_by_side = arguments.has("--side-by-side");
    if (is_side_by_side && top_bottom)
        refuse("L cannot be both --side-by-side and --top-bottom");
    if (arguments.has("R") && (is_side_by_side || top_bottom))
        refuse(top_bottom ? "--top-bottom" : "--side-by-side", " takes L alone");
    if (!arguments.has("R") && !is_side_by_side && !top_bottom)
        refuse("R is required, unless L is --side-by-side or --top-bottom");
}

StereoPair RigChoice::pair_of(const std::vector<Picture>& pictures) const try {
    const auto [left, right] = pictures.size() == 2 ? std::pair(pictures[0].view, pictures[1].view)
                               : top_bottom         ? parallax::top_bottom(pictures[0].view)
                                                    : side_by_side(pictures[0].view);
    return {left, right};
} catch (const Error& error) {
    refuse(pictures[0].name, ": ", error.what());
}

io::Calibration RigChoice::read(const StereoPair& pair) const {
    const Size size = pair.left.size;
    if (focal_length)
        return {make_ideal_rig(*focal_length, baseline.value(), size)};
    const bool colour =
        kitti_colour.value_or(pair.left.layout != PixelLayout::grey && pair.left.yuv.subsampling != Size());
    const io::Calibration calibration = io::read_calibration(files, {size, colour, lens});
    if (kitti_colour && calibration.kitti_camera != (colour ? 2 : 0))
        forbid("--kitti-cameras", "a KITTI calibration that has those cameras");
    if (calibration.scaled_from)
        print_warning(join("the calibration is for ", *calibration.scaled_from, " and has been scaled to ",
                           size, ", which is right only if the pictures were resized and not cropped"));
    if (rectified && calibration.rig.rectified_size != size)
        refuse("--rectified pictures would be ", calibration.rig.rectified_size, ", not ", size);
    return calibration;
}

} // namespace parallax::tools
