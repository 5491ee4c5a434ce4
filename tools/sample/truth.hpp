#pragma once

#include "sample/snapshot.hpp"

namespace parallax::sample {

struct Correspondence {
    /// Where the surface at each pixel's centre is in the other view, whether or not it is seen there.
    Image flow;
    /// 8 bits: 255 where it is seen, and 0 where it is hidden or out of frame.
    Image visible;
};

/// The two stages are of one scene.
Correspondence correspond(const Snapshot& snapshot, const Camera& camera, const Snapshot& other_snapshot,
                          const Camera& other_camera);

/// From the flow between a left and a right view.
Image to_disparity(const Image& flow);

} // namespace parallax::sample
