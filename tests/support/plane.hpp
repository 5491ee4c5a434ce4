// A plain 2D array for CPU references, and its way to and from a texture.
#pragma once

#include "gl/texture.hpp"

#include <glm/common.hpp>
#include <glm/vec2.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace parallax::test {

/// `T` is float or a vector of floats.
template <class T>
struct Plane {
    Size size;
    std::vector<T> values;

    explicit Plane(Size plane_size) : size(plane_size), values(plane_size.area()) {}
    /// From a function of the position.
    template <class Function>
    Plane(Size plane_size, Function value_at) : Plane(plane_size) {
        for (int y = 0; y < size.height; ++y)
            for (int x = 0; x < size.width; ++x)
                (*this)[{x, y}] = value_at(glm::ivec2(x, y));
    }

    bool contains(glm::ivec2 p) const {
        return p.x >= 0 && p.y >= 0 && p.x < size.width && p.y < size.height;
    }
    T& operator[](glm::ivec2 p) { return values[p.y * size.width + p.x]; }
    /// Clamps to the edge.
    T operator()(glm::ivec2 p) const {
        return values[std::clamp(p.y, 0, size.height - 1) * size.width + std::clamp(p.x, 0, size.width - 1)];
    }
    /// Texel centres are at halves.
    T bilinear(glm::vec2 position) const {
        const glm::ivec2 p(glm::floor(position - 0.5F));
        const glm::vec2 t = position - 0.5F - glm::vec2(p);
        const auto row = [&](int y) { return glm::mix((*this)({p.x, y}), (*this)({p.x + 1, y}), t.x); };
        return glm::mix(row(p.y), row(p.y + 1), t.y);
    }

    static constexpr GLenum pixel_format = sizeof(T) == 4 ? GL_RED : sizeof(T) == 8 ? GL_RG : GL_RGBA;
    static constexpr GLenum texture_format = sizeof(T) == 4   ? GL_R32F
                                             : sizeof(T) == 8 ? GL_RG32F
                                                              : GL_RGBA32F;
};

template <class T>
gl::Texture to_texture(const Plane<T>& plane) {
    gl::Texture texture({Plane<T>::texture_format, plane.size});
    glTextureSubImage2D(texture.ref().id, 0, 0, 0, plane.size.width, plane.size.height,
                        Plane<T>::pixel_format, GL_FLOAT, plane.values.data());
    return texture;
}

template <class T>
gl::Texture to_texture(const std::array<Plane<T>, 2>& layers) {
    const Size size = layers[0].size;
    gl::Texture texture({Plane<T>::texture_format, size, 2});
    for (int layer = 0; layer < 2; ++layer)
        glTextureSubImage3D(texture.ref().id, 0, 0, 0, layer, size.width, size.height, 1,
                            Plane<T>::pixel_format, GL_FLOAT, layers.at(layer).values.data());
    return texture;
}

template <class T>
Plane<T> to_plane(const gl::TextureRef& texture, int layer = 0) {
    Plane<T> plane(texture.size);
    glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    glGetTextureSubImage(texture.id, 0, 0, 0, layer, texture.size.width, texture.size.height, 1,
                         Plane<T>::pixel_format, GL_FLOAT,
                         static_cast<GLsizei>(plane.values.size() * sizeof(T)), plane.values.data());
    return plane;
}

/// The share of positions at which `agree(actual, expected)` holds.
template <class T, class Predicate>
double agreement(const Plane<T>& actual, const Plane<T>& expected, Predicate agree) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < expected.values.size(); ++i)
        count += agree(actual.values.at(i), expected.values[i]) ? 1 : 0;
    return static_cast<double>(count) / static_cast<double>(expected.values.size());
}

} // namespace parallax::test
