// From disparity to files of depth and points.
#pragma once

#include "cli/cameras.hpp"

namespace parallax::tools {

FlagGroup depth_flags();

/// --depth and --cloud.
class DepthFiles {
public:
    /// Refuses the options that would do nothing. Call it before any work.
    static void check(const Arguments& arguments);
    /// Says what the baseline and the units are.
    DepthFiles(const Arguments& arguments, const Cameras& cameras);

    /// Only the cloud needs the confidence and the rectified left picture.
    void save(const Arguments& files, const Image& disparity, const Image& confidence,
              const Image& left) const;

private:
    StereoRig rig_;
    double millimetres_per_unit_ = 1;
    float least_confidence_;
};

} // namespace parallax::tools
