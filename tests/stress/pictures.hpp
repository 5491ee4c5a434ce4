// Random sizes, pictures and maps.
#pragma once

#include "gl/texture.hpp"
#include "stress/dice.hpp"

#include <parallax/stereo.hpp>

namespace parallax::test {

/// From 1x1 to strips as long as OpenGL guarantees, with fewer pixels where each takes more `work`.
Size draw_size(Dice& dice, double work);

/// Views of one moving scene. It must stay where it is, since the dice's mistakes refer to it.
class Frames {
public:
    Frames(Dice& dice, Size size);
    Frames(const Frames&) = delete;
    Frames& operator=(const Frames&) = delete;

    /// Whether all samples lie between black and white.
    bool tame() const { return content_ != Content::wild; }
    gl::Texture operator[](int frame) const;

private:
    enum class Content { waves, noise, stripes, flat, wild };

    /// Of the even and the odd frames.
    std::array<gl::TextureShape, 2> shapes_;
    Content content_;
    int seed_;
    float across_;
    float down_;
};

/// Patches of values from `low` to `high`, among which some, or all, are unknown or NaN.
Image draw_map(Dice& dice, Size size, int channels, float low, float high);

} // namespace parallax::test
