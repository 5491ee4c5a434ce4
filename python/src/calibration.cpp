#include "module.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>
#include <parallax/calibration.hpp>

#include <cstring>

namespace parallax::python {
namespace {

using namespace nb::literals;
using io::Calibration;
using Sides = std::pair<int, int>;
/// fx, fy, cx, cy and the skew; whether it is a fisheye; and the distortion.
using CameraNumbers = std::tuple<std::array<double, 5>, bool, std::array<double, 12>>;

Sides sides_of(Size size) {
    return {size.width, size.height};
}

LensModel lens_model(bool fisheye) {
    return fisheye ? LensModel::fisheye : LensModel::rational;
}

Camera camera_of(const CameraNumbers& numbers) {
    const auto& [pinhole, fisheye, distortion] = numbers;
    return {{pinhole[0], pinhole[1], pinhole[2], pinhole[3]}, lens_model(fisheye), distortion, pinhole[4]};
}

Calibration read(const std::vector<std::filesystem::path>& files, Sides size, bool colour_cameras,
                 std::optional<bool> fisheye) {
    return io::read_calibration(files, {{size.first, size.second},
                                        colour_cameras,
                                        fisheye ? std::optional(lens_model(*fisheye)) : std::nullopt});
}

Calibration make(const CameraNumbers& left, const CameraNumbers& right, const Rotation& rotation,
                 const std::array<double, 3>& translation, Sides size) {
    return {.rig = make_stereo_rig(camera_of(left), camera_of(right), rotation, translation,
                                   {size.first, size.second}),
            .rectification_derived = true};
}

// For sending a calibration to a worker process, which has the same build.
static_assert(std::is_trivially_copyable_v<Calibration>);

nb::bytes state_of(const Calibration& calibration) {
    return nb::bytes(&calibration, sizeof calibration);
}

void restore(Calibration& calibration, const nb::bytes& state) {
    if (state.size() != sizeof calibration)
        throw nb::value_error("this calibration was pickled by another release; read its files again");
    std::memcpy(new (&calibration) Calibration, state.data(), state.size());
}

} // namespace

void bind_calibration(nb::module_& core) {
    using Self = const Calibration&;
    nb::class_<Calibration>(core, "Calibration",
                            "A pair of cameras, from read_calibration or make_calibration.")
        .def_prop_ro(
            "size", [](Self self) { return sides_of(self.rig.raw_size); },
            "The raw pictures' width and height.")
        .def_prop_ro(
            "rectified_size", [](Self self) { return sides_of(self.rig.rectified_size); },
            "The results' width and height.")
        .def_prop_ro(
            "fx", [](Self self) { return self.rig.left.ideal.fx; },
            "The rectified left camera's focal length along x, in pixels.")
        .def_prop_ro(
            "fy", [](Self self) { return self.rig.left.ideal.fy; }, "Its focal length along y.")
        .def_prop_ro(
            "cx", [](Self self) { return self.rig.left.ideal.cx; }, "The x of its principal point.")
        .def_prop_ro(
            "cy", [](Self self) { return self.rig.left.ideal.cy; }, "The y of its principal point.")
        .def_prop_ro(
            "doffs", [](Self self) { return self.rig.disparity_offset(); },
            "Depth is fx * baseline / (disparity + doffs).")
        .def_prop_ro(
            "baseline", [](Self self) { return self.rig.baseline; }, "In the unit of depth and points.")
        .def_prop_ro(
            "second_camera",
            [](Self self) {
                return std::array{"right", "below", "above"}.at(static_cast<std::size_t>(self.rig.second));
            },
            "Where it is, seen from the first: 'right', 'below' or 'above'.")
        .def_ro("millimetres_per_unit", &Calibration::millimetres_per_unit,
                "That unit, or None where the files do not state it.")
        .def_ro("kitti_camera", &Calibration::kitti_camera,
                "The number of the left one of KITTI's cameras, or None.")
        .def_prop_ro(
            "scaled_from",
            [](Self self) {
                return self.scaled_from ? std::optional(sides_of(*self.scaled_from)) : std::nullopt;
            },
            "The size that the files state, if it is another.")
        .def("__getstate__", state_of)
        .def("__setstate__", restore);
    core.def("read_calibration", read, "files"_a, "size"_a, "colour_cameras"_a, "fisheye"_a.none());
    core.def("make_calibration", make);
    core.def("ideal_calibration", [](double focal_length, double baseline, Sides size) {
        return Calibration{make_ideal_rig(focal_length, baseline, {size.first, size.second})};
    });
}

} // namespace parallax::python
