#include "flow/scenes.hpp"

#include <glm/geometric.hpp>

#include <numeric>

namespace parallax::test {
namespace {

float lattice_noise(glm::ivec2 point, unsigned seed) {
    unsigned bits = static_cast<unsigned>(point.x) * 73856093U ^ static_cast<unsigned>(point.y) * 19349663U ^
                    seed * 83492791U;
    bits = (bits ^ (bits >> 13)) * 0x5bd1e995U;
    bits = (bits ^ (bits >> 15)) * 0x27d4eb2dU;
    return static_cast<float>(bits >> 8) / 0x1p24F;
}

} // namespace

float texture_at(glm::vec2 position, unsigned seed) {
    float sum = 0;
    for (unsigned octave = 0; octave < 4; ++octave) {
        const glm::vec2 scaled = position / static_cast<float>(3U << octave);
        const glm::ivec2 p(glm::floor(scaled));
        const glm::vec2 t = glm::smoothstep(0.0F, 1.0F, glm::fract(scaled));
        const auto row = [&](int y) {
            return glm::mix(lattice_noise({p.x, y}, 4 * seed + octave),
                            lattice_noise({p.x + 1, y}, 4 * seed + octave), t.x);
        };
        sum += glm::mix(row(p.y), row(p.y + 1), t.y);
    }
    return sum * (255.0F / 4);
}

std::array<Plane<float>, 2> moving_texture(Size size, const Motion& motion, unsigned seed) {
    const auto first = [&](glm::ivec2 pixel) {
        const glm::vec2 position = glm::vec2(pixel) + 0.5F;
        return texture_at(position + motion(position), seed);
    };
    const auto second = [&](glm::ivec2 pixel) { return texture_at(glm::vec2(pixel) + 0.5F, seed); };
    return {Plane<float>(size, first), Plane<float>(size, second)};
}

Image to_image(const Plane<float>& brightness, SampleType type, int channels) {
    Image image(brightness.size, channels, type);
    for (std::size_t i = 0; i < brightness.values.size() * channels; ++i) {
        const float value = brightness.values[i / channels];
        if (type == SampleType::u8)
            image.samples<std::uint8_t>()[i] = static_cast<std::uint8_t>(std::lround(value));
        else if (type == SampleType::u16)
            image.samples<std::uint16_t>()[i] = static_cast<std::uint16_t>(std::lround(257 * value));
        else
            image.samples<float>()[i] = value / 255;
    }
    return image;
}

Plane<float> end_point_errors(const Image& flow, const Motion& motion) {
    return {flow.size(), [&](glm::ivec2 p) {
                const glm::vec2 vector(flow.at<float>(p.x, p.y, 0), flow.at<float>(p.x, p.y, 1));
                const float error = glm::distance(vector, motion(glm::vec2(p) + 0.5F));
                return is_known(error) ? error : unknown;
            }};
}

float mean(const Plane<float>& plane) {
    return static_cast<float>(std::accumulate(plane.values.begin(), plane.values.end(), 0.0) /
                              static_cast<double>(plane.values.size()));
}

float largest(const Plane<float>& plane) {
    return *std::max_element(plane.values.begin(), plane.values.end());
}

} // namespace parallax::test
