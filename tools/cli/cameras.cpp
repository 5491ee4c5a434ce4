#include "cli/cameras.hpp"

#include "cli/clip_input.hpp"
#include "cli/report.hpp"
#include "common/text.hpp"

#include <algorithm>
#include <iomanip>

namespace parallax::tools {
namespace {

constexpr int enough_matches = 20;

/// Larger pictures show the same calibration's faults in more pixels.
float tolerated_row_error(Size size) {
    return std::max(1.0F, static_cast<float>(size.width) / 1500);
}

/// A mild lens can leave rows lined up both ways, and then the calibration is believed.
bool warping_spoils(RowAlignment given, RowAlignment warped, Size size) {
    return given.matches >= enough_matches && given.error < 0.7F * tolerated_row_error(size) &&
           (warped.matches < enough_matches || warped.error > 2 * given.error + 0.3F);
}

io::Calibration chosen_calibration(const Arguments& arguments, const Image& left) {
    const std::vector<std::string> names = arguments.list("--calibration");
    const std::vector<std::filesystem::path> files(names.begin(), names.end());
    const io::CalibrationRequest request{
        left.size(),
        arguments.value<bool>("--kitti-cameras", Domain::choices({"grey", "colour"}))
            .value_or(left.channels() > 1),
        arguments.value<LensModel>("--lens", Domain::choices({"rational", "fisheye"}))};
    const io::Calibration calibration = io::read_calibration(files, request);
    arguments.allow_only_if(calibration.kitti_camera == (request.colour_cameras ? 2 : 0), "--kitti-cameras",
                            "a KITTI calibration that has those cameras");
    if (calibration.scaled_from)
        print_warning(join("the calibration is for ", *calibration.scaled_from, " and has been scaled to ",
                           left.size(),
                           ", which is right only if the pictures were resized and not cropped"));
    if (arguments.has("--rectified") && calibration.rig.rectified_size != left.size())
        refuse("--rectified pictures would be ", calibration.rig.rectified_size, ", not ", left.size());
    return calibration;
}

} // namespace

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

std::vector<std::string> view_sources(const Arguments& arguments) {
    for (const char* option : {"--rectified", "--lens", "--kitti-cameras"})
        arguments.allow_only_if(arguments.has("--calibration"), option, "a --calibration");
    if (arguments.has("R") == arguments.has("--side-by-side"))
        refuse(arguments.has("R") ? "--side-by-side takes L alone"
                                  : "R is required, unless L is --side-by-side");
    return arguments.has("R") ? std::vector<std::string>{"L", "R"} : std::vector<std::string>{"L"};
}

std::pair<Image, Image> read_views(const Arguments& arguments) {
    if (arguments.has("R"))
        return io::read_pair(arguments.text("L"), arguments.text("R"));
    std::pair<Image, Image> views = split_views(io::read_picture(arguments.text("L")), arguments.text("L"));
    io::match_levels(views.first, views.second);
    return views;
}

Cameras::Cameras(const Arguments& arguments, const Image& left, const Image& right) {
    if (arguments.has("--calibration"))
        calibration = chosen_calibration(arguments, left);
    alignment = measure_row_alignment(left, right);
}

RectifiedViews::RectifiedViews(const Arguments& arguments, Device& device, const Cameras& cameras,
                               const Image& left, const Image& right)
    : device_(device), calibrated_(cameras.calibration), given_size_(left.size()), size_(left.size()),
      alignment_(cameras.alignment) {
    if (calibrated_ && cameras.calibration->rig.needs_rectifying() && !arguments.has("--rectified")) {
        const StereoRig& rig = cameras.calibration->rig;
        for (const RectifiedCamera* camera : {&rig.left, &rig.right})
            rectifiers_.emplace_back(device, *camera, rig.raw_size, rig.rectified_size);
        size_ = rig.rectified_size;
        const RowAlignment warped =
            measure_row_alignment(rectifiers_[0].run(left), rectifiers_[1].run(right));
        if (size_ == given_size_ && warping_spoils(alignment_, warped, size_)) {
            print_warning(
                "the rows line up as they are, and would not after warping, so the pictures are taken as "
                "rectified already; --rectified says so");
            rectifiers_.clear();
        } else {
            alignment_ = warped;
        }
    }
    if (calibrated_ && cameras.calibration->rectification_derived &&
        cameras.calibration->rig.needs_rectifying() && !is_warped() &&
        (arguments.has("--depth") || arguments.has("--cloud")))
        print_warning(join("the calibration has only R and T, so depth rests on the focal length of ",
                           cameras.calibration->rig.left.ideal.fx,
                           " px that 'parallax rectify' gives, and may be wrong if another program rectified "
                           "the pictures; add its R1, R2, P1 and P2"));
    if (alignment_.matches >= enough_matches && alignment_.error > tolerated_row_error(size_))
        print_warning(
            join("the pair looks unrectified: its rows are about ", std::fixed, std::setprecision(1),
                 alignment_.error, " px apart",
                 is_warped()
                     ? " even with the calibration; left and right may be swapped, or it is for other cameras"
                 : calibrated_ ? ""
                               : "; give its --calibration"));
    load(left, right);
}

void RectifiedViews::load(const Image& left, const Image& right) {
    if (calibrated_ && left.size() != given_size_)
        refuse("the calibration is for frames of ", given_size_, ", not ", left.size());
    if (!is_warped())
        size_ = left.size();
    for (const int side : {0, 1}) {
        const Image& picture = side == 0 ? left : right;
        const TextureView given = given_.at(side).holding(device_, picture);
        if (is_warped())
            rectifiers_[side].run(
                given,
                warped_.at(side).shaped(device_, size_, picture.channels() == 1 ? 1 : 4, picture.type()));
    }
}

} // namespace parallax::tools
