// The two views of a stereo job, and the flags that describe their cameras.
#pragma once

#include "cli/files.hpp"

#include <parallax/calibration.hpp>

namespace parallax::tools {

/// --calibration and what qualifies it.
FlagGroup calibration_flags();
/// Those, after the flags for two views in one picture, and --align-rows.
FlagGroup camera_flags();
/// --focal and --baseline.
std::vector<Flag> ideal_rig_flags();

struct RigChoice {
    explicit RigChoice(const Arguments& arguments);

    /// Of two pictures, or of the halves of one.
    StereoPair pair_of(const std::vector<Picture>& pictures) const;

    bool is_calibrated() const { return !files.empty() || focal_length; }
    /// For pictures like these.
    io::Calibration read(const StereoPair& pair) const;
    StereoCameras cameras_of(const io::Calibration& calibration) const {
        return {calibration.rig, rectified, calibration.rectification_derived};
    }

    bool top_bottom;
    std::vector<std::filesystem::path> files;
    bool rectified;
    std::optional<bool> kitti_colour;
    std::optional<LensModel> lens;
    /// Both or neither, in place of files.
    std::optional<double> focal_length, baseline;
};

} // namespace parallax::tools
