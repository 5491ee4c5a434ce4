#include "cli/depth_files.hpp"

#include "cli/report.hpp"
#include "common/text.hpp"

#include <algorithm>
#include <cctype>

namespace parallax::tools {
namespace {

constexpr float default_cloud_confidence = 0.2F;

Domain length_units() {
    return Domain::reals(0.001, 1e6, {{"mm", 1}, {"cm", 10}, {"in", 25.4}, {"m", 1000}});
}

} // namespace

FlagGroup depth_flags() {
    return {
        "Depth",
        {{"--depth", "FILE", "16-bit millimetres in .png, or the baseline's unit in .pfm or .npy"},
         {"--cloud", "FILE", "Coloured points in the baseline's unit: .ply"},
         {"--cloud-confidence", "X",
          join("The least that a point needs; 0 keeps filled pixels too [", default_cloud_confidence, "]")},
         {"--baseline-unit", "UNIT", "mm, cm, in, m, or a number of millimetres [the format's]"}}};
}

void DepthFiles::check(const Arguments& arguments) {
    for (const char* option : {"--depth", "--cloud"})
        if (arguments.has(option) && !arguments.has("--calibration"))
            refuse(option, " needs the cameras' --calibration");
    arguments.allow_only_if(arguments.has("--cloud"), "--cloud-confidence", "a --cloud");
    arguments.allow_only_if(arguments.has("--depth") || arguments.has("--cloud"), "--baseline-unit",
                            "--depth or --cloud");
}

DepthFiles::DepthFiles(const Arguments& arguments, const Cameras& cameras)
    : least_confidence_(arguments.value<float>("--cloud-confidence", Domain::reals(0, 1))
                            .value_or(default_cloud_confidence)) {
    if (!arguments.has("--depth") && !arguments.has("--cloud"))
        return;
    rig_ = cameras.calibration.value().rig;
    std::optional<double> unit = arguments.value<double>("--baseline-unit", length_units());
    if (!unit)
        unit = cameras.calibration->millimetres_per_unit;
    const bool in_millimetres = has_extension(arguments, "--depth", ".png");
    if (!unit && in_millimetres)
        refuse("the calibration does not say what unit its baseline of ", rig_.baseline,
               " is in, and a .png holds millimetres; give --baseline-unit mm, cm, m, or the millimetres in "
               "one square of the board");
    millimetres_per_unit_ = unit.value_or(1);

    const std::string spelt = length_units().spell(millimetres_per_unit_);
    const std::string name = !unit                    ? "calibration units"
                             : std::isdigit(spelt[0]) ? "units of " + spelt + " mm"
                                                      : spelt;
    print_note(join("the baseline is ", rig_.baseline, ' ', name,
                    arguments.has("--depth") ? "; depth is in " + (in_millimetres ? "mm" : name) : "",
                    arguments.has("--cloud") ? "; the cloud is in " + name : "",
                    cameras.calibration->kitti_camera == 2 ? "; KITTI's colour cameras"
                    : cameras.calibration->kitti_camera    ? "; KITTI's grey cameras"
                                                           : ""));
}

void DepthFiles::save(const Arguments& files, const Image& disparity, const Image& confidence,
                      const Image& left) const {
    if (!files.has("--depth") && !files.has("--cloud"))
        return;
    Image depth = depth_from_disparity(disparity, rig_);
    if (files.has("--depth"))
        if (const std::size_t lost = io::write_depth(files.text("--depth"), depth, millimetres_per_unit_))
            print_warning(
                join(files.text("--depth"), ": ", lost, lost == 1 ? " pixel is" : " pixels are",
                     " beyond this PNG's range of 65.535 m, and written as unknown; .pfm holds any value"));
    if (!files.has("--cloud"))
        return;
    const std::span depths = depth.samples<float>();
    std::ranges::transform(depths, confidence.samples<float>(), depths.begin(),
                           [&](float z, float trust) { return trust >= least_confidence_ ? z : unknown; });
    io::write_cloud(files.text("--cloud"), point_cloud(depth, left, rig_));
}

} // namespace parallax::tools
