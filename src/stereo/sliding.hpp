// The host's half of shaders/stereo/sliding.glsl.
#pragma once

#include "stereo/volume.hpp"

namespace parallax::stereo {

enum Axis : int { along_rows = 0, down_columns = 1 };

/// How the lines of a volume are shared out.
struct Sliding {
    /// Short segments make enough invocations, and the window at their start comes mostly from the cache.
    Sliding(const VolumeShape& shape, Axis axis, int element_cells, int window)
        : segment(std::max(16, 3 * window)),
          extent((axis == along_rows ? shape.size.height : shape.size.width) *
                     (shape.depth() / element_cells),
                 ceil_div(axis == along_rows ? shape.size.width : shape.size.height, segment)) {}

    int segment;
    gpu::Extent extent;
};

} // namespace parallax::stereo
