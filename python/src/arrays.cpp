#include "arrays.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

#include <algorithm>
#include <array>

namespace parallax::python {
namespace {

/// In the order of SampleFormat.
constexpr std::array dtypes{nb::dtype<std::uint8_t>(), nb::dtype<std::uint16_t>(),
                            nb::dlpack::dtype{nb::dtype<float>().code, 16, 1}, nb::dtype<float>(),
                            nb::dtype<double>()};
/// In the order of SampleType.
constexpr std::array image_formats{SampleFormat::u8, SampleFormat::u16, SampleFormat::f32};

SampleFormat format_of(const Array& array) {
    const auto* found = std::find(dtypes.begin(), dtypes.end(), array.dtype());
    if (found == dtypes.end())
        throw nb::type_error("the array's dtype is not supported");
    return static_cast<SampleFormat>(found - dtypes.begin());
}

PixelLayout layout_of(std::size_t channels, bool blue_first) {
    using enum PixelLayout;
    return std::array{grey, vectors, blue_first ? bgr : rgb, blue_first ? bgra : rgba}.at(channels - 1);
}

int side(const Array& array, std::size_t axis) {
    return static_cast<int>(std::min<std::size_t>(array.shape(axis), std::numeric_limits<int>::max()));
}

template <class Owner>
nb::object sharing(Owner owner, SampleFormat format, std::span<const std::size_t> shape) {
    auto* held = new Owner(std::move(owner));
    const nb::capsule capsule(held, [](void* pointer) noexcept { delete static_cast<Owner*>(pointer); });
    return nb::ndarray<nb::numpy>(held->bytes().data(), shape.size(), shape.data(), capsule, nullptr,
                                  dtypes.at(static_cast<std::size_t>(format)))
        .cast();
}

} // namespace

Frames::Frames(Array array, Axes axes, bool bgr, std::optional<ValueRange> range,
               std::optional<std::uintptr_t> stream)
    : array_(std::move(array)) {
    const auto stride = [&](std::size_t axis) {
        return array_.stride(axis) * static_cast<std::ptrdiff_t>(array_.itemsize());
    };
    const std::size_t rows = (axes.batched ? 1 : 0) + (axes.planar ? 1 : 0);
    const std::size_t channels = axes.planar ? rows - 1 : rows + 2;
    const bool has_channels = channels < array_.ndim();
    first_ = {.data = array_.data(),
              .size = {side(array_, rows + 1), side(array_, rows)},
              .layout = layout_of(has_channels ? array_.shape(channels) : 1, bgr),
              .format = format_of(array_),
              .strides = {stride(rows), stride(rows + 1), has_channels ? stride(channels) : 0},
              .range = range};
    if (stream)
        first_.cuda = {array_.device_id(), reinterpret_cast<void*>(*stream)};
    if (axes.batched) {
        count_ = array_.shape(0);
        frame_stride_ = stride(0);
    }
}

FrameView Frames::view(std::size_t index) const {
    FrameView frame = first_;
    frame.data =
        static_cast<const std::byte*>(first_.data) + static_cast<std::ptrdiff_t>(index) * frame_stride_;
    return frame;
}

Destination Frames::destination(std::size_t index) const {
    return {
        .data = const_cast<void*>(view(index).data), .bytes = array_.nbytes() / count_, .cuda = first_.cuda};
}

ResultArray as_result(const Array& array) {
    auto* data = static_cast<std::byte*>(const_cast<void*>(array.data()));
    return {.memory = {data, [](std::byte*) {}},
            .size = {side(array, 1), side(array, 0)},
            .channels = side(array, 2),
            .format = format_of(array)};
}

Image to_image(const Array& array) {
    return as_result(array).image();
}

nb::object to_numpy(Image image) {
    const std::array<std::size_t, 3> shape{static_cast<std::size_t>(image.height()),
                                           static_cast<std::size_t>(image.width()),
                                           static_cast<std::size_t>(image.channels())};
    const SampleFormat format = image_formats.at(static_cast<std::size_t>(image.type()));
    return sharing(std::move(image), format, std::span(shape).first(shape[2] == 1 ? 2 : 3));
}

nb::object to_numpy(const ResultArray& result) {
    return sharing(result, result.format, std::array{result.size.area() * result.channels});
}

void bind_arrays(nb::module_& core) {
    using namespace nb::literals;
    nb::class_<Frames>(core, "Frames")
        .def(
            "__init__",
            [](Frames* self, Array array, bool batched, bool planar, bool bgr,
               std::optional<std::pair<float, float>> range, std::optional<std::uintptr_t> stream) {
                new (self) Frames(
                    std::move(array), {batched, planar}, bgr,
                    range ? std::optional(ValueRange{range->first, range->second}) : std::nullopt, stream);
            },
            "array"_a, "batched"_a, "planar"_a, "bgr"_a, "value_range"_a.none(), "stream"_a.none());
}

} // namespace parallax::python
