// Calibration files, and files of depth and points. Link parallax::io.
//
// Ownership, threading and errors: as io.hpp. Units and row order: as camera.hpp.
#pragma once

#include <parallax/camera.hpp>
#include <parallax/io.hpp>

#include <span>

namespace parallax::io {

/// What the files cannot say.
struct CalibrationRequest {
    /// Of the pictures at hand.
    Size size;
    /// Chooses KITTI's cameras 2 and 3 over 0 and 1, where a file has both pairs.
    bool colour_cameras = false;
    /// Needed for four coefficients in a file that names no model, since both models can have four.
    std::optional<LensModel> lens;
};

struct Calibration {
    /// For pictures of the requested size.
    StereoRig rig;
    /// The baseline's unit, where the format has one.
    std::optional<double> millimetres_per_unit;
    /// The size that the files state, if the rig was scaled from it.
    std::optional<Size> scaled_from;
    /// The KITTI cameras that were chosen: 0 or 2 for the left one.
    std::optional<int> kitti_camera;
    /// The files have only R and T, so the ideal cameras are `make_stereo_rig`'s choice. Pictures that
    /// another program has rectified need not fit them.
    bool rectification_derived = false;
};

/// OpenCV's YAML or XML in one or more files, a pair of ROS camera_info or EuRoC sensor.yaml files, a Kalibr
/// chain, Middlebury's calib.txt, or either of KITTI's. Refuses a calibration for another shape of picture.
/// Errors name the line where there is one.
PARALLAX_API Calibration read_calibration(std::span<const std::filesystem::path> files,
                                          const CalibrationRequest& request);

/// .pfm or .npy in the depth's own unit, or a 16-bit .png of millimetres with 0 for unknown. Returns how many
/// pixels were out of the format's range and became unknown.
PARALLAX_API std::size_t write_depth(const std::filesystem::path& path, const Image& depth,
                                     double millimetres_per_unit);

/// A binary little-endian .ply.
PARALLAX_API void write_cloud(const std::filesystem::path& path, std::span<const CloudPoint> points);

} // namespace parallax::io
