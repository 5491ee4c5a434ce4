// Finding the black margins that another program's rectification left in a pair.
//
// Both steps give eight profiles, as rows of `profiles_size`: for the left view and then the right one, how
// far the black reaches in from the left, right, top and bottom side, at each place along that side.
#pragma once

#include "gpu/dispatcher.hpp"
#include "imaging/input.hpp"

#include <algorithm>

namespace parallax::camera {

inline Size profiles_size(Size picture) {
    return {std::max(picture.width, picture.height), 8};
}

/// Writes the profiles of everything black that touches a side.
void measure_black_runs(gpu::Dispatcher& gpu, const imaging::Input& left, const imaging::Input& right,
                        const gl::BufferRef& runs);

/// The part of those runs that is a margin and not a black object. Empty if none is.
Image find_margins(std::span<const float> runs, Size picture);

} // namespace parallax::camera
