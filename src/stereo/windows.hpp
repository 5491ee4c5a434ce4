// How the sliding windows share out a volume.
#pragma once

#include "stereo/volume.hpp"

namespace parallax::stereo {

enum Axis : int { along_rows = 0, down_columns = 1 };

/// For narrow_window.glsl, which moves far fewer bytes, but whose work and registers grow with the window.
struct NarrowWindow {
    static bool holds(int window) { return window <= 11; }

    NarrowWindow(const VolumeShape& shape, int element_cells)
        : extent(shape.depth() / element_cells, ceil_div(shape.size.width, run),
                 ceil_div(shape.size.height, segment)),
          lanes(std::min(static_cast<int>(std::bit_ceil<unsigned>(extent.x)), 16)) {}

    /// The columns and the rows that one invocation covers.
    static constexpr int run = 2;
    static constexpr int segment = 48;
    gpu::Extent extent;
    int lanes;
};

/// For wide_window.glsl.
struct WideWindow {
    /// Short segments make enough invocations, and the window at their start comes mostly from the cache.
    WideWindow(const VolumeShape& shape, Axis axis, int element_cells, int window)
        : segment(3 * window), extent(ceil_div(shape.size.width, axis == along_rows ? segment : 1) *
                                          (shape.depth() / element_cells),
                                      ceil_div(shape.size.height, axis == along_rows ? 1 : segment)) {}

    int segment;
    gpu::Extent extent;
};

} // namespace parallax::stereo
