#include "cli/cameras.hpp"

#include "cli/report.hpp"
#include "common/text.hpp"

namespace parallax::tools {

FlagGroup camera_flags() {
    return {
        "Cameras",
        {{"--side-by-side", "", "L holds both views, the left one first; there is no R"},
         {"--calibration", "FILE...",
          "OpenCV's YAML, two ROS camera_info files, or Middlebury's or KITTI's text"},
         {"--rectified", "", "The pictures have been rectified with this calibration already"},
         {"--lens", "NAME", "rational (which includes plumb-bob) or fisheye, where the file does not say"},
         {"--kitti-cameras", "NAME", "grey (0 and 1) or colour (2 and 3) [as the pictures are]"}}};
}

StereoPair stereo_pair(const std::vector<Picture>& pictures) try {
    const auto [left, right] =
        pictures.size() == 1 ? side_by_side(pictures[0].view) : std::pair(pictures[0].view, pictures[1].view);
    return {left, right};
} catch (const Error& error) {
    refuse(pictures[0].name, ": ", error.what());
}

RigChoice::RigChoice(const Arguments& arguments)
    : rectified(arguments.has("--rectified")),
      kitti_colour(arguments.value<bool>("--kitti-cameras", Domain::choices({"grey", "colour"}))),
      lens(arguments.value<LensModel>("--lens", Domain::choices({"rational", "fisheye"}))) {
    for (const File& file : arguments.files("--calibration"))
        files.emplace_back(file.path);
    if (files.empty())
        arguments.forbid({"--rectified", "--lens", "--kitti-cameras"}, "a --calibration");
    if (arguments.has("R") == arguments.has("--side-by-side"))
        refuse(arguments.has("R") ? "--side-by-side takes L alone"
                                  : "R is required, unless L is --side-by-side");
}

io::Calibration RigChoice::read(const StereoPair& pair) const {
    const Size size = pair.left.size;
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
