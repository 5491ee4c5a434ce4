#pragma once

#include "sample/stage.hpp"

namespace parallax::sample {

struct Correspondence {
    /// Where the surface at each pixel's centre is in the other view, whether or not it is seen there.
    Image flow;
    /// 8 bits: 255 where it is seen, and 0 where it is hidden or out of frame.
    Image visible;
};

/// The two stages are of one scene.
Correspondence correspond(const Stage& stage, const Camera& camera, const Stage& other_stage,
                          const Camera& other_camera);

/// From the flow between a left and a right view.
Image to_disparity(const Image& flow);

} // namespace parallax::sample
