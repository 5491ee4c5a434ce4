#include "stereo/scenes.hpp"

#include <cmath>
#include <random>

namespace parallax::test {
namespace {

float lattice(int x, int y, int seed) {
    std::uint32_t hash = static_cast<std::uint32_t>(x) * 0x9e3779b1U +
                         static_cast<std::uint32_t>(y) * 0x85ebca6bU +
                         static_cast<std::uint32_t>(seed) * 0xc2b2ae35U;
    hash = (hash ^ hash >> 16) * 0x7feb352dU;
    hash = (hash ^ hash >> 15) * 0x846ca68bU;
    return static_cast<float>(hash >> 8) / (1 << 24);
}

/// From 0 to 1, and continuous along x so that it can be shifted by fractions.
float texture(float x, int y, int seed) {
    float sum = 0;
    for (const int period : {3, 7, 19}) {
        const float position = x / static_cast<float>(period);
        const int cell = static_cast<int>(std::floor(position));
        const int row = 2 * y / period;
        sum += std::lerp(lattice(cell, row, seed + period), lattice(cell + 1, row, seed + period),
                         position - static_cast<float>(cell));
    }
    return sum / 3;
}

Image picture_of(Size size, const std::function<float(float x, int y, int channel)>& level) {
    Image picture(size, 3, SampleType::u8);
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            for (int channel = 0; channel < 3; ++channel)
                picture.at<std::uint8_t>(x, y, channel) =
                    static_cast<std::uint8_t>(std::lround(level(static_cast<float>(x), y, channel)));
    return picture;
}

float paint(float x, int y, int channel, int seed) {
    return 130 * texture(x, y, 100 * seed) + 30 * texture(x, y, 100 * seed + 20 * (channel + 1));
}

} // namespace

StereoScene wall(Size size, float disparity, int seed) {
    const auto view = [&](float shift) {
        return picture_of(size,
                          [&](float x, int y, int channel) { return paint(x + shift, y, channel, seed); });
    };
    return {view(0), view(disparity), map_of(size, [&](int, int) { return disparity; })};
}

StereoScene square_before_wall(Size size, float square_disparity, float wall_disparity) {
    const auto on_square = [&](float x, int y) {
        return std::abs(4 * x - 2 * static_cast<float>(size.width)) < static_cast<float>(size.height) &&
               std::abs(4 * y - 2 * size.height) < size.height;
    };
    const auto view = [&](float baseline) {
        return picture_of(size, [&](float x, int y, int channel) {
            const float near = x + baseline * square_disparity;
            return on_square(near, y) ? paint(near, y, channel, 1) + (channel == 2 ? 0.0F : 90.0F)
                                      : paint(x + baseline * wall_disparity, y, channel, 2);
        });
    };
    return {view(0), view(1), map_of(size, [&](int x, int y) {
                return on_square(static_cast<float>(x), y) ? square_disparity : wall_disparity;
            })};
}

StereoScene slanted_wall(Size size, float first_disparity, float last_disparity) {
    const auto disparity = [&](float x) {
        return std::lerp(first_disparity, last_disparity, x / static_cast<float>(size.width));
    };
    return {
        picture_of(size, [&](float x, int y, int channel) { return paint(x - disparity(x), y, channel, 0); }),
        wall(size, 0).left, map_of(size, [&](int x, int) { return disparity(static_cast<float>(x)); })};
}

StereoScene poles_before_wall(Size size, const std::vector<int>& pole_disparities, int wall_disparity) {
    StereoScene scene = wall(size, static_cast<float>(wall_disparity));
    // The odd spacing puts them at every offset from the points and blocks.
    const int spacing = size.width / 2 / static_cast<int>(pole_disparities.size()) | 1;
    int first = size.width / 2;
    for (const int disparity : pole_disparities) {
        for (int y = 0; y < size.height; ++y)
            for (int x = first; x < first + 4; ++x) {
                scene.truth.at<float>(x, y) = static_cast<float>(disparity);
                for (int channel = 0; channel < 3; ++channel)
                    scene.left.at<std::uint8_t>(x, y, channel) =
                        scene.right.at<std::uint8_t>(x - disparity, y, channel) = static_cast<std::uint8_t>(
                            paint(static_cast<float>(x), y, channel, 1) + (channel == 2 ? 0.0F : 90.0F));
            }
        first += spacing;
    }
    return scene;
}

Image noise_picture(Size size, int channels, int seed, int low, int high) {
    Image picture(size, channels, SampleType::u8);
    std::mt19937 random(seed);
    for (std::uint8_t& level : picture.samples<std::uint8_t>())
        level = static_cast<std::uint8_t>(low + random() % (high - low + 1));
    return picture;
}

Image map_of(Size size, const std::function<float(int, int)>& value) {
    Image map(size, 1, SampleType::f32);
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            map.at<float>(x, y) = value(x, y);
    return map;
}

double share_of(Size size, const std::function<bool(int, int)>& holds) {
    double count = 0;
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            count += holds(x, y) ? 1 : 0;
    return count / static_cast<double>(size.area());
}

double share_within(const Image& map, const Image& truth, float tolerance) {
    return share_of(truth.size(), [&](int x, int y) {
        const float value = map.at<float>(x, y);
        return value == truth.at<float>(x, y) || std::abs(value - truth.at<float>(x, y)) <= tolerance;
    });
}

std::vector<NamedOptions> all_matchers(DisparityRange range) {
    std::vector<NamedOptions> all{{"fast", StereoOptions(Preset::fast)},
                                  {"balanced", StereoOptions(Preset::balanced)},
                                  {"best", StereoOptions(Preset::best)},
                                  {"bm", StereoOptions(StereoMethod::bm)},
                                  {"bp", StereoOptions(StereoMethod::bp)},
                                  {"box", StereoOptions(StereoMethod::box)},
                                  {"guided", StereoOptions(StereoMethod::guided)},
                                  {"bilateral", StereoOptions(StereoMethod::bilateral)},
                                  {"asw", StereoOptions(StereoMethod::asw)}};
    for (NamedOptions& named : all)
        named.options.range = range;
    return all;
}

} // namespace parallax::test
