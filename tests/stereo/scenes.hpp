// Synthetic pairs with known disparities, and ways to judge a map.
#pragma once

#include <parallax/stereo.hpp>

#include <functional>
#include <string>
#include <vector>

namespace parallax::test {

struct StereoScene {
    Image left;
    Image right;
    Image truth;
};

/// A textured wall at one disparity. `seed` picks the texture.
StereoScene wall(Size size, float disparity, int seed = 0);

/// A square of another colour, half as high as the image, in the middle and in front of a wall.
StereoScene square_before_wall(Size size, float square_disparity, float wall_disparity);

/// A wall whose disparity changes evenly from the left edge to the right.
StereoScene slanted_wall(Size size, float first_disparity, float last_disparity);

/// Upright poles of another colour, 4 pixels wide and spread over the right half, one for each disparity.
StereoScene poles_before_wall(Size size, const std::vector<int>& pole_disparities, int wall_disparity);

/// Independent random levels from `low` to `high`.
Image noise_picture(Size size, int channels, int seed, int low = 0, int high = 255);

/// A float image.
Image map_of(Size size, const std::function<float(int x, int y)>& value);

/// The share of pixels for which the test holds.
double share_of(Size size, const std::function<bool(int x, int y)>& holds);
/// Unknown agrees with unknown.
double share_within(const Image& map, const Image& truth, float tolerance);

struct NamedOptions {
    std::string name;
    StereoOptions options;
};

/// Every preset and method.
std::vector<NamedOptions> all_matchers(DisparityRange range);

} // namespace parallax::test
