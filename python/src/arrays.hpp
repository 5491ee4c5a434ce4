// Arrays to the library's views and images, and results back to NumPy.
#pragma once

#include "module.hpp"

#include <nanobind/ndarray.h>
#include <parallax/engine.hpp>

namespace parallax::python {

/// From DLPack or the buffer protocol, on any device.
using Array = nb::ndarray<nb::ro>;

/// An array that holds one frame or a batch of them. It keeps the array alive.
class Frames {
public:
    struct Axes {
        bool batched = false;
        bool planar = false;
    };

    /// `stream` is given for CUDA memory.
    Frames(Array array, Axes axes, bool bgr, std::optional<ValueRange> range,
           std::optional<std::uintptr_t> stream);

    std::size_t count() const { return count_; }
    FrameView view(std::size_t index) const;
    /// Of a contiguous array.
    Destination destination(std::size_t index) const;

private:
    Array array_;
    FrameView first_;
    std::size_t count_ = 1;
    std::ptrdiff_t frame_stride_ = 0;
};

/// A copy of a contiguous (H, W, C) array of uint8, uint16 or float32.
Image to_image(const Array& array);
/// The same memory as a result's, for as long as `array` lives.
ResultArray as_result(const Array& array);

/// These share the memory. An image of one channel is (H, W); a result is flat, for the package to shape.
nb::object to_numpy(Image image);
nb::object to_numpy(const ResultArray& result);

} // namespace parallax::python
