#include "io/calibration/values.hpp"

#include "io/file.hpp"

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace parallax::io {
namespace {

constexpr double least_focal_length = 1e-3;

Camera camera_in(const Entry& entry, std::size_t columns) {
    const std::vector<double> m = entry.numbers({3 * columns});
    const Pinhole pinhole{m[0], m[columns + 1], m[2], m[columns + 2]};
    if (std::min(pinhole.fx, pinhole.fy) < least_focal_length || m[columns] != 0 || m[2 * columns] != 0 ||
        m[2 * columns + 1] != 0 || m[2 * columns + 2] != 1)
        entry.refuse("must have rows that begin fx skew cx, 0 fy cy and 0 0 1, with focal lengths above 0");
    return {.pinhole = pinhole, .skew = m[1]};
}

bool is_rotation(const glm::dmat3& matrix) {
    const glm::dmat3 error = matrix * glm::transpose(matrix) - glm::dmat3(1);
    return glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) <= 0.01 &&
           glm::determinant(matrix) > 0;
}

Camera with_lens(Camera camera, const Entry& distortion, std::optional<LensModel> lens) {
    camera.lens = lens.value_or(LensModel::rational);
    // ROS and Kalibr give an empty list for a lens without distortion.
    std::vector<double> values = lens == LensModel::fisheye         ? distortion.numbers({4})
                                 : lens && distortion.words.empty() ? std::vector<double>()
                                                                    : distortion.numbers({4, 5, 8, 12, 14});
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

} // namespace

Pinhole pinhole_of(const Entry& entry, std::size_t columns) {
    const Camera camera = camera_in(entry, columns);
    if (camera.skew != 0)
        entry.refuse("has a skew of ", camera.skew, ", which a rectified camera cannot have");
    return camera.pinhole;
}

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
    if (!is_rotation(glm::make_mat3(rows.data())))
        entry.refuse("is not a rotation");
    return rows;
}

glm::dmat4 transform_of(const Entry& entry) {
    const glm::dmat4 rows = glm::make_mat4(entry.numbers({16}).data());
    if (!is_rotation(glm::dmat3(rows)) || glm::length(rows[3] - glm::dvec4(0, 0, 0, 1)) > 1e-6)
        entry.refuse("is not a rotation and a translation above the row 0 0 0 1");
    return glm::transpose(rows);
}

std::optional<LensModel> lens_of(const Entry* model, std::optional<LensModel> asked) {
    if (!model)
        return asked;
    const std::string name = model->words.size() == 1 ? model->words[0] : "";
    const auto is_one_of = [&](Entries::Keys names) { return std::ranges::count(names, name) > 0; };
    const bool fisheye = is_one_of({"equidistant", "equi", "fisheye"});
    if (!fisheye && !is_one_of({"plumb_bob", "rational_polynomial", "radtan", "radial-tangential", "none"}))
        model->refuse("must be plumb_bob, radtan, rational_polynomial or equidistant, not '", name, "'");
    const LensModel lens = fisheye ? LensModel::fisheye : LensModel::rational;
    if (asked && asked != lens)
        model->refuse("is ", name, ", which is not the lens model that was asked for");
    return lens;
}

Camera camera_of(const Entry& matrix, const Entry& distortion, std::optional<LensModel> lens) {
    return with_lens(camera_in(matrix, 3), distortion, lens);
}

Camera listed_camera_of(const Entry& intrinsics, const Entry& distortion, std::optional<LensModel> lens) {
    const std::vector<double> k = intrinsics.numbers({4});
    if (std::min(k[0], k[1]) < least_focal_length)
        intrinsics.refuse("must be fx, fy, cx and cy, with focal lengths above 0");
    return with_lens({{k[0], k[1], k[2], k[3]}}, distortion, lens);
}

Size size_of(const Entry& entry) {
    const std::vector<double> sides = entry.numbers({2});
    const Size size{side_of(entry, sides[0]), side_of(entry, sides[1])};
    if (size.area() > max_pixels)
        entry.refuse("is more than ", max_pixels / 1'000'000, " megapixels");
    return size;
}

Size stated_size(const Entries& file) {
    if (const Entry* both = file.find({"image_size", "imageSize"}))
        return size_of(*both);
    if (!file.find({"image_width", "width"}) && !file.find({"image_height", "height"}))
        return {};
    const Entry& width = file.require({"width", "image_width"});
    const Entry& height = file.require({"height", "image_height"});
    return {side_of(width, width.number()), side_of(height, height.number())};
}

} // namespace parallax::io
