// Luma pyramids of a pair of pictures.
#pragma once

#include "gpu/dispatcher.hpp"
#include "imaging/input.hpp"

#include <array>

namespace parallax::imaging {

/// Level n is GL_R32F, from 0 to 255, with one layer a picture. It has half the size of level n - 1,
/// rounded up, so positions scale by exactly two from level to level. Of every six halvings, the first three
/// filter by (1, 3, 3, 1), and the rest take the mean of 2x2 pixels.
class Pyramid {
public:
    static constexpr int max_level = 12;

    /// Holds levels `finest` to `coarsest`, undefined until built.
    Pyramid(gpu::Dispatcher& gpu, Size size, int finest, int coarsest);

    void build(gpu::Dispatcher& gpu, const Input& first, const Input& second) const;
    /// Leaves the other layer as it is.
    void build_layer(gpu::Dispatcher& gpu, const Input& picture, int layer) const;

    const gl::TextureRef& operator[](int level) const { return levels_.at(level); }

private:
    static constexpr int halvings_per_pass = 6;

    void build_layers(gpu::Dispatcher& gpu, const Input& first, const Input& second, int first_layer,
                      int layers) const;

    int finest_;
    int coarsest_;
    std::array<gpu::TextureLease, max_level + 1> levels_;
};

} // namespace parallax::imaging
