// Files, colour pictures and scores. Each array is contiguous, in host memory, and (H, W, C).
#include "arrays.hpp"
#include "interpreter.hpp"

#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <parallax/calibration.hpp>
#include <parallax/score.hpp>

namespace parallax::python {
namespace {

using namespace nb::literals;
using Path = std::filesystem::path;

template <class Call>
nb::object array_from(Call call) {
    return to_numpy(without_gil(call));
}

Image mask_of(const std::optional<Array>& mask) {
    return mask ? to_image(*mask) : Image();
}

void bind_reading(nb::module_& core) {
    core.def("read_picture", [](const Path& path, bool alpha) {
        return array_from([&] { return (alpha ? io::read_picture_with_alpha : io::read_picture)(path); });
    });
    core.def("read_flow", [](const Path& path) { return array_from([&] { return io::read_flow(path); }); });
    core.def("read_confidence",
             [](const Path& path) { return array_from([&] { return io::read_confidence(path); }); });
    core.def(
        "read_disparity",
        [](const Path& path, std::optional<float> scale) {
            return array_from([&] { return io::read_disparity(path, scale); });
        },
        "path"_a, "scale"_a.none());
}

void bind_writing(nb::module_& core) {
    const nb::call_guard<WithoutGil> released;
    core.def(
        "write_picture",
        [](const Path& path, const Array& picture, bool alpha) {
            (alpha ? io::write_picture_with_alpha : io::write_picture)(path, to_image(picture));
        },
        released);
    core.def(
        "write_flow",
        [](const Path& path, const Array& flow) { return io::write_flow(path, to_image(flow)); }, released);
    core.def(
        "write_confidence",
        [](const Path& path, const Array& confidence) { io::write_confidence(path, to_image(confidence)); },
        released);
    core.def(
        "write_disparity",
        [](const Path& path, const Array& disparity, float scale) {
            return io::write_disparity(path, to_image(disparity), scale);
        },
        released);
    core.def(
        "write_depth",
        [](const Path& path, const Array& depth, double millimetres_per_unit) {
            return io::write_depth(path, to_image(depth), millimetres_per_unit);
        },
        released);
    core.def(
        "write_cloud",
        [](const Path& path, const Array& points, const Array& picture) {
            StereoResult result;
            result.points = as_result(points);
            result.left = as_result(picture);
            io::write_cloud(path, point_cloud(result));
        },
        released);
}

void bind_colours(nb::module_& core) {
    core.def(
        "colour_flow",
        [](const Array& flow, std::optional<float> full_motion) {
            return array_from([&] { return io::colour_flow(to_image(flow), full_motion); });
        },
        "flow"_a, "full_motion"_a.none());
    core.def(
        "colour_disparity",
        [](const Array& disparity, std::optional<std::pair<float, float>> ends, int map) {
            const auto range = ends ? std::optional(ColourRange{ends->first, ends->second}) : std::nullopt;
            return array_from([&] {
                return io::colour_disparity(to_image(disparity), range, static_cast<ColourMap>(map));
            });
        },
        "disparity"_a, "ends"_a.none(), "map"_a);
}

void bind_scores(nb::module_& core) {
    core.attr("bad_thresholds") = nb::cast(bad_thresholds);
    core.def(
        "score",
        [](const Array& result, const Array& truth, const std::optional<Array>& mask) {
            const Scores scores =
                without_gil([&] { return score(to_image(result), to_image(truth), mask_of(mask)); });
            return nb::make_tuple(scores.pixels, scores.density, scores.mean_error, scores.outliers,
                                  scores.bad);
        },
        "result"_a, "truth"_a, "mask"_a.none());
    core.def(
        "error_picture",
        [](const Array& result, const Array& truth, const std::optional<Array>& mask) {
            return array_from(
                [&] { return error_picture(to_image(result), to_image(truth), mask_of(mask)); });
        },
        "result"_a, "truth"_a, "mask"_a.none());
}

} // namespace

void bind_files(nb::module_& core) {
    bind_reading(core);
    bind_writing(core);
    bind_colours(core);
    bind_scores(core);
}

} // namespace parallax::python
