// Value noise from 0 to 1.
#pragma once

#include <glm/common.hpp>
#include <glm/vec3.hpp>

#include <cstdint>

namespace parallax::sample {

inline float hash(glm::ivec3 cell) {
    const glm::uvec3 bits(cell);
    std::uint32_t mixed = bits.x * 0x9e3779b1U + bits.y * 0x85ebca77U + bits.z * 0xc2b2ae3dU;
    mixed = (mixed ^ (mixed >> 15)) * 0x2c1b3c6dU;
    mixed = (mixed ^ (mixed >> 13)) * 0x297a2d39U;
    return static_cast<float>(mixed >> 8) / (1 << 24);
}

inline float noise(glm::vec3 point) {
    const glm::ivec3 cell(floor(point));
    const glm::vec3 part = point - glm::vec3(cell);
    const glm::vec3 t = part * part * (3.0f - 2.0f * part);
    const auto row = [&](int y, int z) {
        return glm::mix(hash(cell + glm::ivec3(0, y, z)), hash(cell + glm::ivec3(1, y, z)), t.x);
    };
    return glm::mix(glm::mix(row(0, 0), row(1, 0), t.y), glm::mix(row(0, 1), row(1, 1), t.y), t.z);
}

/// Each octave is turned against the last, which hides the lattice.
inline float fractal(glm::vec3 point, int octaves) {
    float sum = 0.5f;
    float weight = 0.5f;
    for (int octave = 0; octave < octaves; ++octave, weight *= 0.6f) {
        sum += weight * (noise(point) - 0.5f);
        point =
            2.1f * glm::vec3(0.8f * point.y + 0.6f * point.z, 0.8f * point.z - 0.6f * point.y, point.x + 7);
    }
    return sum;
}

} // namespace parallax::sample
