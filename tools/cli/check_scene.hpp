// The scene of `info --check`: a textured card that moves before a slanted wall. Both are functions of real
// coordinates, so every picture and every answer is exact.
#pragma once

#include <parallax/image.hpp>

namespace parallax::tools::check_scene {

/// Several workgroups each way in every pass, and a multiple of none.
inline constexpr Size size{259, 147};

struct Shot {
    /// In frames.
    float time = 0;
    /// 0 is the left camera, and 1 the right.
    float eye = 0;
};

/// 8-bit RGB.
Image picture(Shot shot);
/// The same with a sensor's noise, which a matcher overcomes only if its later stages work too.
Image noisy_picture(Shot shot);

/// For each pixel of `from`, the vector to its place in `to`. It is unknown where that is hidden or out of
/// frame, and near the card's outline, where correct drivers differ most.
Image motion(Shot from, Shot to);

/// Of the first shot, and known where `motion` is.
Image disparity();

/// The wall alone, seen at the positions in `map`; or at each pixel's own, if the map is empty.
Image wall(const Image& map = {});

} // namespace parallax::tools::check_scene
