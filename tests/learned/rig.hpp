// Random tensors and flows, on the CPU and on the GPU.
#pragma once

#include "learned/tensor.hpp"
#include "support/gpu.hpp"
#include "support/plane.hpp"

#include <glm/gtc/packing.hpp>

#include <list>
#include <random>

namespace parallax::test {

/// A tensor's layers.
using Slices = std::vector<Plane<glm::vec4>>;

inline constexpr std::array<glm::ivec2, 8> neighbours{
    {{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-2, -2}, {2, -2}, {-2, 2}, {2, 2}}};

inline glm::vec2 signed_log(glm::vec2 values) {
    return glm::sign(values) * glm::log(1.0F + glm::abs(values));
}

struct LearnedRig {
    explicit LearnedRig(Path path = Path::fastest) : gpu(*gpu::Context::of(device(path)), pool, {"test"}) {}

    /// Between -reach and reach, and exact as a half.
    float random(float reach = 1) {
        return glm::unpackHalf1x16(glm::packHalf1x16(std::uniform_real_distribution(-reach, reach)(dice)));
    }

    Slices random_slices(Size size, int count, float reach = 1) {
        Slices slices;
        for (int i = 0; i < count; ++i)
            slices.emplace_back(size, [&](glm::ivec2) {
                return glm::vec4{random(reach), random(reach), random(reach), random(reach)};
            });
        return slices;
    }

    Plane<glm::vec2> random_flow(Size size, float reach) {
        return {size, [&](glm::ivec2) { return glm::vec2{random(reach), random(reach)}; }};
    }

    learned::Tensor& upload(const Slices& slices, int frames = 1) {
        const Size size = slices[0].size;
        const auto layers = static_cast<int>(slices.size());
        learned::Tensor& tensor = tensors.emplace_back(gpu, size, 4 * layers / frames, frames);
        for (int layer = 0; layer < layers; ++layer)
            glTextureSubImage3D(tensor.id, 0, 0, 0, layer, size.width, size.height, 1, GL_RGBA, GL_FLOAT,
                                slices[layer].values.data());
        return tensor;
    }

    template <class T>
    gl::TextureRef upload(const Plane<T>& plane) {
        return textures.emplace_back(to_texture(plane)).ref();
    }

    gpu::Pool pool;
    gpu::Dispatcher gpu;
    std::mt19937 dice;
    std::list<learned::Tensor> tensors;
    std::list<gl::Texture> textures;
};

inline float channel(const Slices& slices, int index, glm::ivec2 position) {
    return slices.at(index / 4)(position)[index % 4];
}

/// The share of a texture layer's texels that are within `tolerance` of a function of their position.
template <class Function>
double share_near(const gl::TextureRef& texture, int layer, float tolerance, Function expected) {
    using T = decltype(expected(glm::ivec2()));
    return agreement(to_plane<T>(texture, layer), Plane<T>(texture.size, expected),
                     [=](T a, T b) { return glm::distance(a, b) < tolerance; });
}

} // namespace parallax::test
