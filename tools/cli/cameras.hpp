// The two views of a stereo job, and the flags that describe their cameras.
#pragma once

#include "cli/files.hpp"

#include <parallax/calibration.hpp>

namespace parallax::tools {

/// --side-by-side, --calibration and what qualifies it.
FlagGroup camera_flags();

/// Of two pictures, or of the halves of one.
StereoPair stereo_pair(const std::vector<Picture>& pictures);

struct RigChoice {
    explicit RigChoice(const Arguments& arguments);

    /// For pictures like these.
    io::Calibration read(const StereoPair& pair) const;
    StereoCameras cameras_of(const io::Calibration& calibration) const {
        return {calibration.rig, rectified, calibration.rectification_derived};
    }

    /// Empty without a calibration.
    std::vector<std::filesystem::path> files;
    bool rectified;
    std::optional<bool> kitti_colour;
    std::optional<LensModel> lens;
};

} // namespace parallax::tools
