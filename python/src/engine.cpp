// The engine and its streams. A result is a dict of the arrays that have no destination, and of its report.
#include "arrays.hpp"
#include "interpreter.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <parallax/calibration.hpp>
#include <parallax/headless.hpp>
#include <parallax/retiming.hpp>
#include <parallax/stream.hpp>

namespace parallax::python {
namespace {

using namespace nb::literals;
/// The arrays to write results into, by name.
using Into = std::map<std::string, const Frames*>;

/// What a call is to give, from the package's dict of keywords. One that is left out is false.
class Request {
public:
    explicit Request(const nb::dict& values) : values_(values) {}

    bool operator[](const char* name) const {
        return values_.contains(name) && nb::cast<bool>(values_[name]);
    }
    TimingDetail timing() const { return static_cast<TimingDetail>(nb::cast<int>(values_["timing"])); }

    FlowOutputs flow() const {
        const Request& wants = *this;
        return {wants["backward"], wants["confidence"], wants["half"], wants["planar"], timing()};
    }

    StereoOutputs stereo() const {
        const Request& wants = *this;
        StereoOutputs outputs{.confidence = wants["confidence"],
                              .depth = wants["depth"],
                              .points = wants["points"],
                              .pictures = wants["pictures"],
                              .half = wants["half"],
                              .planar = wants["planar"],
                              .timing = timing(),
                              .least_confidence = nb::cast<float>(values_["min_confidence"]),
                              .align_rows = wants["align_rows"]};
        if (values_.contains("cloud_confidence"))
            outputs.least_point_confidence = nb::cast<float>(values_["cloud_confidence"]);
        return outputs;
    }

    std::optional<StereoCameras> cameras() const {
        if (!values_.contains("calibration"))
            return std::nullopt;
        const auto calibration = nb::cast<io::Calibration>(values_["calibration"]);
        return StereoCameras{calibration.rig, (*this)["rectified"], calibration.rectification_derived};
    }

    InterpolationOutputs interpolation() const {
        return {.planar = (*this)["planar"], .timing = timing(), .alpha = (*this)["alpha"]};
    }

private:
    const nb::dict& values_;
};

Destination destination(const Into& into, const char* name, std::size_t index = 0) {
    const auto found = into.find(name);
    return found == into.end() ? Destination() : found->second->destination(index);
}

FlowMask flow_mask(const Frames* picture, bool alpha) {
    return {picture ? std::optional(picture->view(0)) : std::nullopt, alpha};
}

FlowMaps<Destination> flow_destinations(const Into& into, std::size_t index = 0) {
    const auto of = [&](const char* name) { return destination(into, name, index); };
    return {of("flow"), of("backward"), of("confidence")};
}

StereoPair stereo_pair(const Frames& left, const Frames& right, const Frames* mask, const Into& into,
                       std::size_t index = 0) {
    const auto of = [&](const char* name) { return destination(into, name, index); };
    return {left.view(index),
            right.view(index),
            {of("disparity"), of("confidence"), of("depth"), of("points"), of("left"), of("right")},
            mask ? std::optional(mask->view(0)) : std::nullopt};
}

nb::tuple to_python(const Timing& node) {
    nb::list children;
    for (const Timing& child : node.children)
        children.append(to_python(child));
    return nb::make_tuple(node.name, node.milliseconds, children);
}

Timing to_timing(nb::handle node) {
    Timing tree{nb::cast<std::string>(node.attr("name")), nb::cast<double>(node.attr("milliseconds"))};
    for (const nb::handle child : nb::object(node.attr("children")))
        tree.children.push_back(to_timing(child));
    return tree;
}

nb::dict to_python(const Report& report,
                   std::initializer_list<std::pair<const char*, const ResultArray&>> arrays) {
    nb::dict result;
    for (const auto& [name, array] : arrays)
        if (array)
            result[name] = to_numpy(array);
    nb::list findings;
    for (const Finding& finding : report.findings)
        findings.append(
            nb::make_tuple(finding.text, name_of(finding.code), finding.warning, finding.numbers));
    result["findings"] = findings;
    if (report.timing)
        result["timing"] = to_python(*report.timing);
    return result;
}

nb::dict to_python(const FlowResult& result) {
    return to_python(
        result, {{"flow", result.flow}, {"backward", result.backward}, {"confidence", result.confidence}});
}

nb::dict to_python(const StereoResult& result) {
    return to_python(result, {{"disparity", result.disparity},
                              {"confidence", result.confidence},
                              {"depth", result.depth},
                              {"points", result.points},
                              {"left", result.left},
                              {"right", result.right}});
}

nb::dict to_python(const InterpolationResult& result) {
    return to_python(result, {{"picture", result.picture}});
}

nb::dict to_python(const WarpResult& result) {
    return to_python(result, {{"picture", result.picture}});
}

/// Its points are x, y, and 1 if visible.
nb::dict to_python(const TrackResult& result) {
    Image points({3, static_cast<int>(result.points.size())}, 1, SampleType::f32);
    for (int row = 0; const TrackedPoint& point : result.points) {
        points.at<float>(0, row) = point.x;
        points.at<float>(1, row) = point.y;
        points.at<float>(2, row++) = point.visible ? 1 : 0;
    }
    nb::dict values = to_python(result, {});
    values["points"] = to_numpy(std::move(points));
    return values;
}

/// `run` takes the pairs that `pair_at` gives for each index.
template <class PairAt, class Run>
nb::list run_batch(std::size_t count, PairAt pair_at, Run run) {
    std::vector<decltype(pair_at(0))> pairs;
    for (std::size_t index = 0; index < count; ++index)
        pairs.push_back(pair_at(index));
    nb::list results;
    for (const auto& result : without_gil([&] { return run(pairs); }))
        results.append(to_python(result));
    return results;
}

nb::list flow(const Engine& engine, const FlowOptions& options, const nb::dict& request, const Frames& first,
              const Frames& second, const Frames* initial, const Frames* mask, const Into& into) {
    const FlowOutputs outputs = Request(request).flow();
    const bool alpha = Request(request)["alpha"];
    const auto pair_at = [&](std::size_t index) {
        return FlowPair{first.view(index), second.view(index),
                        initial ? std::optional(initial->view(index)) : std::nullopt,
                        flow_destinations(into, index), flow_mask(mask, alpha)};
    };
    return run_batch(first.count(), pair_at,
                     [&](auto& pairs) { return engine.flow_batch(pairs, options, outputs); });
}

nb::list stereo(const Engine& engine, const StereoOptions& options, const nb::dict& request,
                const Frames& left, const Frames& right, const Frames* mask, const Into& into) {
    const StereoOutputs outputs = Request(request).stereo();
    const std::optional<StereoCameras> cameras = Request(request).cameras();
    return run_batch(
        left.count(), [&](std::size_t index) { return stereo_pair(left, right, mask, into, index); },
        [&](auto& pairs) { return engine.stereo_batch(pairs, options, outputs, cameras); });
}

nb::list interpolate(const Engine& engine, const FlowOptions& options, const nb::dict& request,
                     const Frames& first, const Frames& second, double time, const Into& into) {
    const InterpolationOutputs outputs = Request(request).interpolation();
    const auto pair_at = [&](std::size_t index) {
        return InterpolationPair{first.view(index), second.view(index), time,
                                 destination(into, "picture", index)};
    };
    return run_batch(first.count(), pair_at,
                     [&](auto& pairs) { return engine.interpolate_batch(pairs, options, outputs); });
}

nb::list warp(const Engine& engine, const Frames& picture, const Frames& flow, bool planar,
              const Into& into) {
    const auto pair_at = [&](std::size_t index) {
        return WarpPair{picture.view(index), flow.view(index), destination(into, "picture", index)};
    };
    return run_batch(picture.count(), pair_at,
                     [&](auto& pairs) { return engine.warp_batch(pairs, {planar}); });
}

nb::list devices() {
    note_driver_use();
    nb::list all;
    for (const HeadlessDevice& device : without_gil(list_headless_devices))
        all.append(nb::make_tuple(device.index, device.renderer, device.software));
    return all;
}

/// Closing waits for the frames in flight, so it is a call that can release the GIL.
template <class Stream>
struct Closable {
    std::optional<Stream> open;

    template <class... Arguments>
    explicit Closable(const Arguments&... arguments)
        : open(without_gil([&] { return Stream(arguments...); })) {}
};

template <class Stream>
nb::class_<Closable<Stream>> bind_stream(nb::module_& core, const char* name) {
    using Self = Closable<Stream>;
    return nb::class_<Self>(core, name)
        .def("collect",
             [](Self& self) {
                 return to_python(without_gil([&] { return self.open.value().collect().value(); }));
             })
        .def(
            "close", [](Self& self) { self.open.reset(); }, nb::call_guard<WithoutGil>());
}

void bind_streams(nb::module_& core) {
    const nb::call_guard<WithoutGil> released;
    using Flows = Closable<FlowStream>;
    bind_stream<FlowStream>(core, "FlowStream")
        .def(
            "__init__",
            [](Flows* self, const Engine& engine, const FlowOptions& options, const nb::dict& request,
               bool warm_start, int step, bool from_first, const Frames* mask) {
                const FlowPairing pairing{warm_start, step, from_first,
                                          flow_mask(mask, Request(request)["alpha"])};
                new (self) Flows(engine, options, Request(request).flow(), pairing);
            },
            "engine"_a, "options"_a, "request"_a, "warm_start"_a, "step"_a, "from_first"_a, "mask"_a.none())
        .def(
            "restart", [](Flows& self) { self.open.value().restart(); }, released)
        .def(
            "submit",
            [](Flows& self, const Frames& frame, const Into& into) {
                self.open.value().submit(frame.view(0), flow_destinations(into));
            },
            released);

    using Tracks = Closable<TrackStream>;
    bind_stream<TrackStream>(core, "TrackStream")
        .def("__init__",
             [](Tracks* self, const Engine& engine, const FlowOptions& options, const Array& points) {
                 const auto* const first = static_cast<const Point*>(points.data());
                 new (self) Tracks(engine, std::vector(first, first + points.shape(0)), options);
             })
        .def(
            "submit", [](Tracks& self, const Frames& frame) { self.open.value().submit(frame.view(0)); },
            released);
    core.def("grid_points", [](int width, int height, int spacing) {
        nb::list points;
        for (const Point& point : grid_points({width, height}, spacing))
            points.append(nb::make_tuple(point.x, point.y));
        return points;
    });

    using Disparities = Closable<StereoStream>;
    bind_stream<StereoStream>(core, "StereoStream")
        .def("__init__",
             [](Disparities* self, const Engine& engine, const StereoOptions& options,
                const nb::dict& request) {
                 new (self)
                     Disparities(engine, options, Request(request).stereo(), Request(request).cameras());
             })
        .def(
            "submit",
            [](Disparities& self, const Frames& left, const Frames& right, const Frames* mask,
               const Into& into) { self.open.value().submit(stereo_pair(left, right, mask, into)); },
            "left"_a, "right"_a, "mask"_a.none(), "into"_a, released);

    using Pictures = Closable<InterpolationStream>;
    bind_stream<InterpolationStream>(core, "InterpolationStream")
        .def("__init__",
             [](Pictures* self, const Engine& engine, const FlowOptions& options, const nb::dict& request) {
                 constexpr bool curved = true;
                 new (self) Pictures(engine, options, Request(request).interpolation(), curved);
             })
        .def(
            "submit", [](Pictures& self, const Frames& frame) { self.open.value().submit(frame.view(0)); },
            released)
        .def(
            "render",
            [](Pictures& self, std::size_t frame, double share, const Into& into) {
                self.open.value().render(frame, share, destination(into, "picture"));
            },
            released);

    nb::class_<Retimer>(core, "Retimer")
        .def("__init__", [](Retimer* self, int factor) { new (self) Retimer({.factor = factor}); })
        .def("add", [](Retimer& self, double time) { self.add(time); })
        .def("finish", [](Retimer& self) { self.finish(); })
        .def("next", [](Retimer& self) -> nb::object {
            const std::optional<Retimer::Picture> picture = self.next();
            return picture ? nb::object(nb::make_tuple(picture->frame, picture->share)) : nb::none();
        });
}

} // namespace

void bind_engine(nb::module_& core) {
    nb::class_<Engine>(core, "Engine")
        .def(
            "__init__",
            [](Engine* self, std::optional<int> device, std::optional<int> cuda_device, bool core_only) {
                note_driver_use();
                new (self) Engine({.device = device,
                                   .cuda_device = cuda_device,
                                   .core_only = core_only,
                                   .while_waiting = answer_signals});
            },
            "device"_a.none(), "cuda_device"_a.none(), "core_only"_a, nb::call_guard<WithoutGil>())
        .def_prop_ro("renderer", [](const Engine& self) { return self.info().renderer; })
        .def_prop_ro("software", [](const Engine& self) { return self.info().software; })
        .def("flow", flow, "options"_a, "request"_a, "first"_a, "second"_a, "initial"_a.none(),
             "mask"_a.none(), "into"_a)
        .def("stereo", stereo, "options"_a, "request"_a, "left"_a, "right"_a, "mask"_a.none(), "into"_a)
        .def("interpolate", interpolate)
        .def("warp", warp);
    bind_streams(core);
    core.def("devices", devices);
    core.def("format_timing", [](nb::handle tree) { return to_string(to_timing(tree)); });
}

} // namespace parallax::python
