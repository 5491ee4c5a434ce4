// What the entries of each calibration layout mean.
#include "io/calibration/values.hpp"

#include "io/file.hpp"

#include <glm/matrix.hpp>

#include <algorithm>

namespace parallax::io {
namespace {

constexpr double millimetre = 1;
constexpr double metre = 1000;

/// Where a camera is, to the right of the origin and below it. A projection's last column is that times the
/// focal length, negated.
glm::dvec2 position_of(const Entry& projection) {
    const std::vector<double> p = projection.numbers({12});
    const Pinhole pinhole = pinhole_of(projection, 4);
    return {-p[3] / pinhole.fx, -p[7] / pinhole.fy};
}

/// The rig of pictures that are rectified already.
StereoRig ideal_rig(const Pinhole& left, const Pinhole& right, double baseline, Size size,
                    const Entry& blamed, Placement second = Placement::right) {
    const bool stacked = second != Placement::right;
    const double across = stacked ? left.cx - right.cx : left.cy - right.cy;
    if (std::max({std::abs(left.fx - right.fx), std::abs(left.fy - right.fy), std::abs(across)}) > 0.1)
        blamed.refuse("differs from the left camera's in focal length or ", stacked ? "cx" : "cy",
                      ", so the two are no rectified pair");
    return {size, size, {{left}, no_rotation, left}, {{right}, no_rotation, right}, baseline, second};
}

StereoRig projected_rig(const Entry& left, const Entry& right, Size size) {
    const glm::dvec2 offset = position_of(right) - position_of(left);
    const bool stacked = std::abs(offset.y) > std::abs(offset.x);
    if (!stacked && offset.x == 0)
        right.refuse("has no baseline; the cameras must be calibrated as a pair");
    if (!stacked && offset.x < 0)
        right.refuse(
            "puts the second camera on the left, so the cameras were swapped when they were calibrated");
    const Placement second = !stacked ? Placement::right : offset.y > 0 ? Placement::below : Placement::above;
    return ideal_rig(pinhole_of(left, 4), pinhole_of(right, 4), std::abs(stacked ? offset.y : offset.x), size,
                     right, second);
}

/// As `make_stereo_rig`, with an entry to blame.
StereoRig derived_rig(const Camera& left, const Camera& right, const Rotation& rotation,
                      const std::array<double, 3>& translation, Size size, const Entry& blamed) try {
    return make_stereo_rig(left, right, rotation, translation, size);
} catch (const Error& error) {
    blamed.refuse("cannot be used: ", error.what());
}

/// Whether `size` is `stated` at a clearly other scale, but for rounding.
bool is_rescaled(Size size, Size stated) {
    const double across = static_cast<double>(size.width) / stated.width;
    const double down = static_cast<double>(size.height) / stated.height;
    return std::abs(across - down) < 1.0 / stated.width + 1.0 / stated.height && std::abs(across - 1) > 0.05;
}

Calibration read_middlebury(const Entries& file) {
    const Pinhole left = pinhole_of(file.require({"cam0"}));
    const Entry& second = file.require({"cam1"});
    Pinhole right = pinhole_of(second);
    if (const Entry* offset = file.find({"doffs"}))
        right.cx = left.cx + offset->number();
    const Entry& baseline = file.require({"baseline"});
    if (baseline.number() <= 0)
        baseline.refuse("must be above 0");
    return {ideal_rig(left, right, baseline.number(), stated_size(file), second), millimetre};
}

Calibration read_kitti(const Entries& file, const CalibrationRequest& request) {
    const bool has_raw = file.find({"P_rect_00"}) || file.find({"P_rect_02"});
    const std::string_view projection = has_raw ? "P_rect_0" : "P";
    const auto has_pair = [&](int first) { return file.find({concat(projection, first)}) != nullptr; };
    const int first = has_pair(2) && (request.colour_cameras || !has_pair(0)) ? 2 : 0;
    const auto entry = [&](std::string_view stem, int side) -> const Entry& {
        return file.require({concat(stem, first + side)});
    };
    StereoRig rig = projected_rig(entry(projection, 0), entry(projection, 1),
                                  has_raw ? size_of(entry("S_rect_0", 0)) : Size());
    // The file describes both the raw and the rectified pictures, and the size tells which these are.
    if (has_raw && request.size != rig.rectified_size && file.find({concat("S_0", first)})) {
        const Size raw = size_of(entry("S_0", 0));
        if (request.size == raw || is_rescaled(request.size, raw)) {
            rig.raw_size = raw;
            for (const int side : {0, 1}) {
                RectifiedCamera& camera = side == 0 ? rig.left : rig.right;
                camera.raw = camera_of(entry("K_0", side), entry("D_0", side), LensModel::rational);
                camera.rotation = rotation_of(entry("R_rect_0", side));
            }
        }
    }
    return {rig, metre, std::nullopt, first};
}

void require_two(const std::vector<Entries>& files) {
    if (files.size() != 2)
        fail_file(files[0].name,
                  "describes one camera; give two such files, the left camera's and the right's");
}

/// The calibrator's files spell the keys out. A message has k, d, r and p, which are capitals in ROS 1.
Calibration read_ros(const std::vector<Entries>& files, const CalibrationRequest& request) {
    require_two(files);
    const auto projection = [](const Entries& file) -> const Entry& {
        return file.require({"projection_matrix", "p", "P"});
    };
    // The left camera is the origin, so the files may come in either order.
    const auto is_origin = [&](const Entries& file) {
        return position_of(projection(file)) == glm::dvec2(0);
    };
    const bool in_order = is_origin(files[0]) || !is_origin(files[1]);
    const Entries& left = files[in_order ? 0 : 1];
    const Entries& right = files[in_order ? 1 : 0];
    if (stated_size(left) != stated_size(right))
        fail_file(right.name, "is for pictures of ", stated_size(right), ", but ", left.name, " for ",
                  stated_size(left));
    StereoRig rig = projected_rig(projection(left), projection(right), stated_size(left));
    for (const auto& [file, camera] : {std::pair(&left, &rig.left), {&right, &rig.right}}) {
        camera->raw = camera_of(file->require({"camera_matrix", "k", "K"}),
                                file->require({"distortion_coefficients", "d", "D"}),
                                lens_of(file->find({"distortion_model"}), request.lens));
        camera->rotation = rotation_of(file->require({"rectification_matrix", "r", "R"}));
    }
    return {rig, metre};
}

Calibration read_opencv(const Entries& file, const CalibrationRequest& request) {
    const auto is_stereo_key = [](const Entry& entry) {
        const Entries::Keys keys{"M1", "K1", "cameraMatrix1", "M2", "K2", "cameraMatrix2", "R1", "P1", "T"};
        return std::ranges::count(keys, entry.key) > 0;
    };
    if (std::ranges::none_of(file.all, is_stereo_key))
        refuse_layout(file.name);
    const std::optional<LensModel> lens = lens_of(file.find({"distortion_model"}), request.lens);
    const Entry& left_matrix = file.require({"M1", "K1", "cameraMatrix1"});
    const Camera left = camera_of(left_matrix, file.require({"D1", "distCoeffs1"}), lens);
    const Entry& right_matrix = file.require({"M2", "K2", "cameraMatrix2"});
    const Camera right = camera_of(right_matrix, file.require({"D2", "distCoeffs2"}), lens);
    const Size size = stated_size(file);
    if (file.find({"P1"}) || file.find({"P2"})) {
        StereoRig rig = projected_rig(file.require({"P1"}), file.require({"P2"}), size);
        rig.left = {left, rotation_of(file.require({"R1"})), rig.left.ideal};
        rig.right = {right, rotation_of(file.require({"R2"})), rig.right.ideal};
        return {rig};
    }
    const Rotation rotation = rotation_of(file.require({"R"}));
    const Entry& translation = file.require({"T"});
    const std::vector<double> t = translation.numbers({3});
    StereoRig rig = derived_rig(left, right, rotation, {t[0], t[1], t[2]}, size.area() ? size : request.size,
                                translation);
    rig.raw_size = rig.rectified_size = size;
    return {.rig = rig, .rectification_derived = true};
}

/// One camera of a Kalibr chain, or a sensor.yaml, which has nearly the same keys.
struct Sensor {
    const Entries& file;
    std::string prefix;

    const Entry* find(const char* key) const { return file.find({prefix + key}); }
    const Entry& require(const char* key) const { return file.require({prefix + key}); }

    Camera camera(std::optional<LensModel> asked) const {
        if (const Entry* model = find("camera_model");
            model && model->words != std::vector<std::string>{"pinhole"})
            model->refuse("must be pinhole, not '", model->words.empty() ? "" : model->words[0], "'");
        const Entry& intrinsics = require("intrinsics");
        const Entry* coefficients = find("distortion_coefficients");
        return listed_camera_of(intrinsics, coefficients ? *coefficients : require("distortion_coeffs"),
                                lens_of(find("distortion_model"), asked));
    }
};

/// `between` takes points from the first camera's axes to the second's. The numbers of such cameras say
/// nothing of their places, so the one on the left becomes the left one.
Calibration read_sensors(const Sensor& first, const Sensor& second, glm::dmat4 between, const Entry& blamed,
                         const CalibrationRequest& request) {
    const Size size = size_of(first.require("resolution"));
    if (const Entry& other = second.require("resolution"); size_of(other) != size)
        other.refuse("is ", size_of(other), ", but the first camera's is ", size);
    Camera left = first.camera(request.lens);
    Camera right = second.camera(request.lens);
    if (between[3].x > std::abs(between[3].y)) {
        std::swap(left, right);
        between = glm::inverse(between);
    }
    Rotation rotation{};
    for (int i = 0; i < 9; ++i)
        rotation.at(i) = between[i % 3][i / 3];
    return {.rig =
                derived_rig(left, right, rotation, {between[3].x, between[3].y, between[3].z}, size, blamed),
            .millimetres_per_unit = metre,
            .rectification_derived = true};
}

Calibration read_kalibr(const Entries& file, const CalibrationRequest& request) {
    const Sensor first{file, "cam0."};
    const Sensor second{file, "cam1."};
    if (!second.find("intrinsics"))
        fail_file(file.name, "the chain has no cam1 with intrinsics, and stereo needs two cameras");
    if (const Entry* step = second.find("T_cn_cnm1"))
        return read_sensors(first, second, transform_of(*step), *step, request);
    const auto from_imu = [](const Sensor& camera) {
        const Entry* to_imu = camera.find("T_imu_cam");
        return to_imu ? glm::inverse(transform_of(*to_imu)) : transform_of(camera.require("T_cam_imu"));
    };
    const Entry* pose = second.find("T_imu_cam") ? second.find("T_imu_cam") : second.find("T_cam_imu");
    if (!pose)
        fail_file(file.name, "cam1 has no T_cn_cnm1, T_cam_imu or T_imu_cam to say where it is");
    return read_sensors(first, second, from_imu(second) * glm::inverse(from_imu(first)), *pose, request);
}

Calibration read_euroc(const std::vector<Entries>& files, const CalibrationRequest& request) {
    require_two(files);
    const Entry& first_pose = files[0].require({"T_BS"});
    const Entry& second_pose = files[1].require({"T_BS"});
    if (first_pose.words == second_pose.words)
        second_pose.refuse("is the same as the first camera's, so there is no baseline");
    return read_sensors({files[0], ""}, {files[1], ""},
                        glm::inverse(transform_of(second_pose)) * transform_of(first_pose), second_pose,
                        request);
}

void scale_rig(StereoRig& rig, Size size) {
    const double factor = static_cast<double>(size.width) / rig.raw_size.width;
    const double down = static_cast<double>(size.height) / rig.raw_size.height;
    for (Pinhole* p : {&rig.left.raw.pinhole, &rig.left.ideal, &rig.right.raw.pinhole, &rig.right.ideal})
        *p = {p->fx * factor, p->fy * down, (p->cx + 0.5) * factor - 0.5, (p->cy + 0.5) * down - 0.5};
    for (Camera* camera : {&rig.left.raw, &rig.right.raw})
        camera->skew *= factor;
    const auto scaled = [](int side, double by) {
        return static_cast<int>(std::clamp<double>(std::round(side * by), 1, max_side));
    };
    rig.rectified_size = {scaled(rig.rectified_size.width, factor), scaled(rig.rectified_size.height, down)};
    rig.raw_size = size;
}

Calibration fitted(Calibration calibration, const std::string& name, Size size) {
    StereoRig& rig = calibration.rig;
    if (rig.raw_size.area() == 0) {
        // All that tells of the size is that a lens sits near the middle of its sensor.
        const Pinhole& pinhole = rig.left.raw.pinhole;
        if (std::abs(pinhole.cx / size.width - 0.5) > 0.12 || std::abs(pinhole.cy / size.height - 0.5) > 0.12)
            fail_file(name, "the calibration seems made for pictures of about ", std::round(2 * pinhole.cx),
                      'x', std::round(2 * pinhole.cy), ", not ", size,
                      "; if it is right, state its width and height in the file");
        rig.raw_size = rig.rectified_size = size;
    } else if (is_rescaled(size, rig.raw_size)) {
        calibration.scaled_from = rig.raw_size;
        scale_rig(rig, size);
    } else if (size != rig.raw_size) {
        fail_file(name, "the calibration is for pictures of ", rig.raw_size, ", not ", size);
    }
    return calibration;
}

} // namespace

Calibration interpret(const std::vector<Entries>& files, const CalibrationRequest& request) {
    Entries joined = files.front();
    for (const Entries& file : std::span(files).subspan(1)) {
        if (file.layout != joined.layout)
            fail_file(file.name, "is another kind of calibration than ", joined.name);
        joined.name += " and " + file.name;
        joined.all.insert(joined.all.end(), file.all.begin(), file.all.end());
    }
    using enum Entries::Layout;
    if (request.lens && (joined.layout == middlebury || joined.layout == kitti))
        fail_file(joined.name, "this kind of calibration leaves no choice of lens model");
    Calibration calibration = joined.layout == middlebury ? read_middlebury(joined)
                              : joined.layout == kitti    ? read_kitti(joined, request)
                              : joined.layout == ros      ? read_ros(files, request)
                              : joined.layout == kalibr   ? read_kalibr(joined, request)
                              : joined.layout == euroc    ? read_euroc(files, request)
                                                          : read_opencv(joined, request);
    if (calibration.rig.raw_size.area() == 0)
        calibration.rig.raw_size = calibration.rig.rectified_size = stated_size(joined);
    return fitted(calibration, joined.name, request.size);
}

} // namespace parallax::io
