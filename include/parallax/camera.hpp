// Calibrated stereo cameras: rectification, depth and points.
//
// Ownership: plain values, but for the Rectifier, which owns its maps and is move-only; textures are only
// borrowed for a call. Threading: values and functions on any thread; a Rectifier as its Device.
// Units: pixels, with (0, 0) at the centre of the first one; lengths in the baseline's unit.
// Row order: row 0 is the top row, as the calibration saw it. x points right, y down and z ahead.
#pragma once

#include <parallax/device.hpp>

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace parallax {

/// Row by row.
using Rotation = std::array<double, 9>;
inline constexpr Rotation no_rotation{1, 0, 0, 0, 1, 0, 0, 0, 1};

struct Pinhole {
    double fx = 1;
    double fy = 1;
    double cx = 0;
    double cy = 0;
    friend bool operator==(const Pinhole&, const Pinhole&) = default;
};

enum class LensModel {
    rational, ///< k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3 s4, as OpenCV has them. Plumb-bob is the first five.
    fisheye,  ///< k1 k2 k3 k4 of the equidistant model.
};

struct Camera {
    Pinhole pinhole;
    LensModel lens = LensModel::rational;
    std::array<double, 12> distortion{};
    /// The camera matrix's entry between fx and cx.
    double skew = 0;
};

/// A real camera, and the ideal one that stands in for it in the rectified pair.
struct RectifiedCamera {
    Camera raw;
    /// From the raw camera's axes to the ideal one's.
    Rotation rotation = no_rotation;
    Pinhole ideal;
};

/// Where the second camera is, seen from the first.
enum class Placement { right, below, above };

/// In a stacked rig, `left` is the first camera and `right` the second. Its rectified pictures are upright,
/// and their columns line up. A StereoPipeline matches along rows, so only the engine takes such a rig.
struct PARALLAX_API StereoRig {
    Size raw_size;
    Size rectified_size;
    RectifiedCamera left;
    RectifiedCamera right;
    /// The distance between the cameras.
    double baseline = 1;
    Placement second = Placement::right;

    /// False if the raw pictures are the rectified ones.
    bool needs_rectifying() const;
    /// Middlebury's doffs: what is added to a disparity to put infinity at 0.
    double disparity_offset() const;
};

/// Works out the rectification of cameras in which a point p of the left is at `rotation` p + `translation`
/// in the right. It keeps the size, puts infinity at disparity 0, and takes the widest view that both cameras
/// fill, down to half their focal length. Throws if the second camera is left of the first, or ahead.
PARALLAX_API StereoRig make_stereo_rig(const Camera& left, const Camera& right, const Rotation& rotation,
                                       const std::array<double, 3>& translation, Size size);

/// The rig of a pair that is rectified already, with its principal point in the middle.
PARALLAX_API StereoRig make_ideal_rig(double focal_length, double baseline, Size size);

/// Two floats for each rectified pixel: its position in the raw picture, or `unknown` if behind the camera.
PARALLAX_API Image rectification_map(const RectifiedCamera& camera, Size rectified_size);

/// Undistorts and rectifies one camera's pictures, with a cubic filter. What the camera did not see is black.
class PARALLAX_API Rectifier {
public:
    Rectifier(Device& device, const RectifiedCamera& camera, Size raw_size, Size rectified_size);
    Rectifier(Rectifier&& other) noexcept;
    Rectifier& operator=(Rectifier&& other) noexcept;
    ~Rectifier();

    /// Queues the work and returns without waiting. The target is GL_R or GL_RGBA of 8, 16, 16F or 32F.
    void run(TextureView raw, TextureView target);
    /// Uploads, runs, waits and downloads. The result is grey or RGB, of the picture's type.
    Image run(const Image& raw);

private:
    struct State;
    State& state() const;
    std::unique_ptr<State> state_;
};

/// What a sparse match in two dimensions says of a pair.
struct RowAlignment {
    /// Under 20 or so, the pair is featureless or unrelated, and `error` says nothing.
    int matches = 0;
    /// The median vertical distance between the matches. Well under 1 in a rectified pair.
    float error = 0;
};

/// Of two grey or colour pictures of one size.
PARALLAX_API RowAlignment measure_row_alignment(const Image& left, const Image& right);

/// z for each pixel of the rectified left picture; `unknown` for holes, and at or beyond infinity.
/// Refuses a stacked rig, whose depth the engine gives.
PARALLAX_API Image depth_from_disparity(const Image& disparity, const StereoRig& rig);

struct CloudPoint {
    /// In the ideal left camera's axes.
    std::array<float, 3> position{};
    std::array<std::uint8_t, 3> colour{};
};

/// A point for each known depth, row by row, coloured from the rectified left picture.
PARALLAX_API std::vector<CloudPoint> point_cloud(const Image& depth, const Image& picture,
                                                 const StereoRig& rig);

} // namespace parallax
