#include "cli/check_scene.hpp"

#include "sample/noise.hpp"

#include <glm/vec2.hpp>

#include <algorithm>

namespace parallax::tools::check_scene {
namespace {

/// A plane whose disparity and speed grow from row to row. A point of it is named by its place in the first
/// shot.
struct Layer {
    glm::vec2 velocity;
    float shear;
    float disparity;
    float slant;
    glm::vec3 tint;

    glm::vec2 shift(float row, Shot shot) const {
        return shot.time * (velocity + glm::vec2(shear * row, 0)) -
               glm::vec2(shot.eye * (disparity + slant * row), 0);
    }

    glm::vec2 point_at(glm::vec2 pixel, Shot shot) const {
        return pixel - shift(pixel.y - shot.time * velocity.y, shot);
    }

    /// In grey levels.
    glm::vec3 colour(glm::vec2 point) const {
        const auto pattern = [&](float period, float sheet) {
            return sample::noise({point / period, disparity + sheet}) - 0.5F;
        };
        const float shade = 90 * pattern(19, 0) + 60 * pattern(7.3F, 2) + 40 * pattern(3.1F, 4);
        return tint + shade + 40.0F * glm::vec3(pattern(11, 6), 0, pattern(13, 8));
    }
};

const Layer wall_layer{{4.3F, -2.6F}, 0.02F, 5.4F, 0.06F, {110, 125, 145}};
const Layer card_layer{{-6.5F, 3.25F}, 0, 37.3F, 0, {150, 125, 100}};

/// Positive inside the card, and negative outside.
float depth_in_card(glm::vec2 pixel, Shot shot) {
    const glm::vec2 centre(160, 72);
    const glm::vec2 half_size(48, 38);
    const glm::vec2 room = half_size - abs(card_layer.point_at(pixel, shot) - centre);
    return std::min(room.x, room.y);
}

const Layer& layer_at(glm::vec2 pixel, Shot shot) {
    return depth_in_card(pixel, shot) > 0 ? card_layer : wall_layer;
}

bool is_scored(glm::vec2 pixel, Shot shot, const Layer& layer) {
    constexpr float margin = 6;
    const glm::vec2 room = min(pixel, glm::vec2(size.width - 1, size.height - 1) - pixel);
    return &layer_at(pixel, shot) == &layer &&
           std::min({room.x, room.y, std::abs(depth_in_card(pixel, shot))}) >= margin;
}

template <class Colour>
Image painted(Colour colour_at) {
    Image image(size, 3, SampleType::u8);
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x) {
            const glm::vec3 levels = round(clamp(colour_at(x, y), 0.0F, 255.0F));
            for (int channel = 0; channel < 3; ++channel)
                image.at<std::uint8_t>(x, y, channel) = static_cast<std::uint8_t>(levels[channel]);
        }
    return image;
}

glm::vec3 colour_at(glm::vec2 pixel, Shot shot) {
    const Layer& layer = layer_at(pixel, shot);
    return layer.colour(layer.point_at(pixel, shot));
}

} // namespace

Image picture(Shot shot) {
    return painted([&](int x, int y) { return colour_at({x, y}, shot); });
}

Image noisy_picture(Shot shot) {
    const int seed = static_cast<int>(2 * shot.time + shot.eye);
    return painted([&](int x, int y) {
        return colour_at({x, y}, shot) + 12 * (sample::hash({x, y, seed}) - 0.5F);
    });
}

Image motion(Shot from, Shot to) {
    Image vectors(size, 2, SampleType::f32);
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x) {
            const glm::vec2 start(x, y);
            const Layer& layer = layer_at(start, from);
            const glm::vec2 point = layer.point_at(start, from);
            const glm::vec2 end = point + layer.shift(point.y, to);
            const bool known = is_scored(start, from, layer) && is_scored(end, to, layer);
            vectors.at<float>(x, y, 0) = known ? end.x - start.x : unknown;
            vectors.at<float>(x, y, 1) = known ? end.y - start.y : unknown;
        }
    return vectors;
}

Image disparity() {
    const Image vectors = motion({}, {.eye = 1});
    Image map(size, 1, SampleType::f32);
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            map.at<float>(x, y) = std::abs(vectors.at<float>(x, y));
    return map;
}

Image wall(const Image& map) {
    return painted([&](int x, int y) {
        return wall_layer.colour(map.empty() ? glm::vec2(x, y)
                                             : glm::vec2(map.at<float>(x, y, 0), map.at<float>(x, y, 1)));
    });
}

} // namespace parallax::tools::check_scene
