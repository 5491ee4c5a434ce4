// Synthetic pairs whose flow is known exactly.
#pragma once

#include "support/plane.hpp"

#include <parallax/image.hpp>

#include <functional>

namespace parallax::test {

/// Smooth noise at several scales, from 0 to 255, defined everywhere.
float texture_at(glm::vec2 position, unsigned seed = 0);

/// Where each position of the first frame moves.
using Motion = std::function<glm::vec2(glm::vec2)>;

inline Motion shift(float u, float v) {
    return [=](glm::vec2) { return glm::vec2(u, v); };
}

/// The two frames of a texture under a smooth motion.
std::array<Plane<float>, 2> moving_texture(Size size, const Motion& motion, unsigned seed = 0);

/// Grey in every channel.
Image to_image(const Plane<float>& brightness, SampleType type = SampleType::u8, int channels = 1);

/// The distance of each flow vector from the motion; infinite where it is not finite.
Plane<float> end_point_errors(const Image& flow, const Motion& motion);

float mean(const Plane<float>& plane);
float largest(const Plane<float>& plane);

} // namespace parallax::test
