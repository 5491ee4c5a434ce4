// What the entries of each calibration layout mean.
#include "io/calibration/entries.hpp"

#include "io/file.hpp"

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace parallax::io {
namespace {

constexpr double millimetre = 1;
constexpr double metre = 1000;

/// From a 3x3 camera matrix, or the left part of a 3x4 projection.
Pinhole pinhole_of(const Entry& entry, std::size_t columns = 3) {
    const std::vector<double> m = entry.numbers({3 * columns});
    const Pinhole pinhole{m[0], m[columns + 1], m[2], m[columns + 2]};
    if (pinhole.fx < 1e-3 || pinhole.fy < 1e-3 || m[1] != 0 || m[columns] != 0 || m[2 * columns] != 0 ||
        m[2 * columns + 1] != 0 || m[2 * columns + 2] != 1)
        entry.refuse("must have rows that begin fx 0 cx, 0 fy cy and 0 0 1, with focal lengths above 0");
    return pinhole;
}

/// From a matrix or a Rodrigues vector.
Rotation rotation_of(const Entry& entry) {
    const std::vector<double> values = entry.numbers({9, 3});
    Rotation rows = no_rotation;
    if (values.size() == 9) {
        std::ranges::copy(values, rows.begin());
    } else if (const glm::dvec3 axis = glm::make_vec3(values.data()); glm::length(axis) > 0) {
        // The inverse's columns are the rows.
        const glm::dmat3 inverse = glm::mat3_cast(glm::angleAxis(-glm::length(axis), glm::normalize(axis)));
        std::copy_n(glm::value_ptr(inverse), rows.size(), rows.begin());
    }
    const glm::dmat3 matrix = glm::make_mat3(rows.data());
    const glm::dmat3 error = matrix * glm::transpose(matrix) - glm::dmat3(1);
    if (glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) > 0.01 ||
        glm::determinant(matrix) < 0)
        entry.refuse("is not a rotation");
    return rows;
}

std::optional<LensModel> lens_of(const Entries& file, std::optional<LensModel> asked) {
    const Entry* entry = file.find({"distortion_model"});
    if (!entry)
        return asked;
    const std::string name = entry->words.size() == 1 ? entry->words[0] : "";
    const bool fisheye = name == "equidistant" || name == "fisheye";
    if (!fisheye && name != "plumb_bob" && name != "rational_polynomial")
        entry->refuse("must be plumb_bob, rational_polynomial or equidistant, not '", name, "'");
    const LensModel lens = fisheye ? LensModel::fisheye : LensModel::rational;
    if (asked && asked != lens)
        entry->refuse("is ", name, ", which is not the lens model that was asked for");
    return lens;
}

Camera camera_of(const Entry& matrix, const Entry& distortion, std::optional<LensModel> lens) {
    Camera camera{pinhole_of(matrix), lens.value_or(LensModel::rational)};
    std::vector<double> values =
        lens == LensModel::fisheye ? distortion.numbers({4}) : distortion.numbers({4, 5, 8, 12, 14});
    if (values.size() == 4 && !lens)
        distortion.refuse("has four numbers, which fit two lens models; add the line "
                          "'distortion_model: plumb_bob' or 'distortion_model: fisheye'");
    values.resize(14);
    if (values[12] != 0 || values[13] != 0)
        distortion.refuse("has a tilted sensor, which is not supported");
    std::copy_n(values.begin(), camera.distortion.size(), camera.distortion.begin());
    return camera;
}

int side_of(const Entry& entry, double value) {
    if (value < 1 || value > max_side || value != std::floor(value))
        entry.refuse("must be a whole number of pixels from 1 to ", max_side, ", not ", value);
    return static_cast<int>(value);
}

Size size_of(const Entry& entry) {
    const std::vector<double> sides = entry.numbers({2});
    const Size size{side_of(entry, sides[0]), side_of(entry, sides[1])};
    if (size.area() > max_pixels)
        entry.refuse("is more than ", max_pixels / 1'000'000, " megapixels");
    return size;
}

/// Empty if the file has none.
Size stated_size(const Entries& file) {
    if (const Entry* both = file.find({"image_size", "imageSize"}))
        return size_of(*both);
    if (!file.find({"image_width", "width"}) && !file.find({"image_height", "height"}))
        return {};
    const Entry& width = file.require({"width", "image_width"});
    const Entry& height = file.require({"height", "image_height"});
    return {side_of(width, width.number()), side_of(height, height.number())};
}

/// A projection's last column is the focal length times the camera's distance to the left of the origin.
double leftwards(const Entry& projection) {
    return projection.numbers({12})[3] / pinhole_of(projection, 4).fx;
}

/// The rig of pictures that are rectified already.
StereoRig ideal_rig(const Pinhole& left, const Pinhole& right, double baseline, Size size,
                    const Entry& blamed) {
    if (std::max({std::abs(left.fx - right.fx), std::abs(left.fy - right.fy), std::abs(left.cy - right.cy)}) >
        0.1)
        blamed.refuse(
            "differs from the left camera's in focal length or cy, so the two are no rectified pair");
    return {size, size, {{left}, no_rotation, left}, {{right}, no_rotation, right}, baseline};
}

StereoRig projected_rig(const Entry& left, const Entry& right, Size size) {
    const double baseline = leftwards(left) - leftwards(right);
    if (baseline == 0)
        right.refuse(
            "has no horizontal baseline; the cameras must be side by side, and calibrated as a pair");
    if (baseline < 0)
        right.refuse(
            "puts the second camera on the left, so the cameras were swapped when they were calibrated");
    return ideal_rig(pinhole_of(left, 4), pinhole_of(right, 4), baseline, size, right);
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

Calibration read_ros(const std::vector<Entries>& files, const CalibrationRequest& request) {
    if (files.size() != 2)
        fail_file(files[0].name,
                  "describes one camera; give two such files, the left camera's and the right's");
    const auto projection = [](const Entries& file) -> const Entry& {
        return file.require({"projection_matrix"});
    };
    // The left camera is the origin, so the files may come in either order.
    const bool in_order = leftwards(projection(files[0])) == 0 || leftwards(projection(files[1])) != 0;
    const Entries& left = files[in_order ? 0 : 1];
    const Entries& right = files[in_order ? 1 : 0];
    if (stated_size(left) != stated_size(right))
        fail_file(right.name, "is for pictures of ", stated_size(right), ", but ", left.name, " for ",
                  stated_size(left));
    StereoRig rig = projected_rig(projection(left), projection(right), stated_size(left));
    for (const auto& [file, camera] : {std::pair(&left, &rig.left), {&right, &rig.right}}) {
        camera->raw = camera_of(file->require({"camera_matrix"}), file->require({"distortion_coefficients"}),
                                lens_of(*file, request.lens));
        camera->rotation = rotation_of(file->require({"rectification_matrix"}));
    }
    return {rig, metre};
}

Calibration read_opencv(const Entries& file, const CalibrationRequest& request) {
    const std::optional<LensModel> lens = lens_of(file, request.lens);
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
    try {
        StereoRig rig =
            make_stereo_rig(left, right, rotation, {t[0], t[1], t[2]}, size.area() ? size : request.size);
        rig.raw_size = rig.rectified_size = size;
        return {.rig = rig, .rectification_derived = true};
    } catch (const Error& error) {
        translation.refuse("cannot be used: ", error.what());
    }
}

void scale_rig(StereoRig& rig, Size size) {
    const double factor = static_cast<double>(size.width) / rig.raw_size.width;
    const double down = static_cast<double>(size.height) / rig.raw_size.height;
    for (Pinhole* p : {&rig.left.raw.pinhole, &rig.left.ideal, &rig.right.raw.pinhole, &rig.right.ideal})
        *p = {p->fx * factor, p->fy * down, (p->cx + 0.5) * factor - 0.5, (p->cy + 0.5) * down - 0.5};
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
                                                          : read_opencv(joined, request);
    if (calibration.rig.raw_size.area() == 0)
        calibration.rig.raw_size = calibration.rig.rectified_size = stated_size(joined);
    return fitted(calibration, joined.name, request.size);
}

} // namespace parallax::io
