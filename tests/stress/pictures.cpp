#include "stress/pictures.hpp"

#include "support/waves.hpp"

namespace parallax::test {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
// About a tenth of a second in software.
constexpr double most_work = 4e7;

GLenum draw_format(Dice& dice) {
    return dice.note("format",
                     dice.one_of<GLenum>({GL_R8, GL_R16, GL_R16F, GL_R32F, GL_R8_SNORM, GL_RGB8, GL_RGB16,
                                          GL_RGB32F, GL_RGB565, GL_SRGB8, GL_R11F_G11F_B10F, GL_RGBA8,
                                          GL_RGBA16, GL_RGBA16F, GL_RGBA32F, GL_RGB10_A2, GL_SRGB8_ALPHA8}));
}

} // namespace

Size draw_size(Dice& dice, double work) {
    const int area = static_cast<int>(std::clamp(most_work / work, 64.0, 50000.0));
    const int near_power_of_two = (1 << dice.between(2, 8)) + dice.between(-1, 1);
    const int longest = dice.one_of({dice.between(1, 4), dice.between(5, 40), dice.between(41, 250),
                                     near_power_of_two, dice.between(251, 3000), 16384 - dice.between(0, 1)});
    const int length = std::min(longest, dice.one_in(2) ? area : static_cast<int>(1.5 * std::sqrt(area)));
    const int widest = std::min(length, area / length);
    const int breadth = dice.one_of({dice.between(1, widest), dice.between(1, widest), widest});
    return dice.note("size", dice.one_in(3) ? Size{breadth, length} : Size{length, breadth});
}

Frames::Frames(Dice& dice, Size size)
    : shapes_{{{draw_format(dice), size}, {GL_NONE, size}}},
      content_(static_cast<Content>(dice.note("content", std::max(0, dice.between(-2, 4))))),
      seed_(dice.between(0, 999)), across_(dice.one_of({0.0F, dice.between(-12.0F, 4.0F), -5.5F, 70.0F})),
      down_(dice.one_of({0.0F, 0.0F, dice.between(-6.0F, 6.0F)})) {
    shapes_[1].format = dice.one_in(8) ? draw_format(dice) : shapes_[0].format;
    dice.note("motion", concat(across_, ',', down_));
    gl::TextureShape& either = shapes_.at(dice.between(0, 1));
    dice.offer_value("grey, RGB or RGBA", either.format,
                     dice.one_of<GLenum>({GL_RG8, GL_RG32F, GL_R8UI, GL_RGBA16I}));
    dice.offer_value("differ in size", shapes_[1].size,
                     Size{size.width > 1 ? size.width - 1 : 2, size.height});
}

gl::Texture Frames::operator[](int frame) const {
    const gl::TextureShape& shape = shapes_.at(frame % 2);
    gl::Texture texture(shape);
    const GLuint id = texture.ref().id;
    if (gl::holds_integers(id, 0))
        return texture;

    const Waves waves(seed_);
    Dice dice(seed_ + frame);
    const auto brightness = [&](float x, float y) {
        switch (content_) {
        case Content::noise:
            return dice.between(0.0F, 1.0F);
        case Content::stripes:
            return std::sin(x) > 0 ? 1.0F : 0.0F;
        case Content::flat:
            return static_cast<float>(seed_ % 3) / 2;
        case Content::wild:
            if (dice.one_in(9))
                return dice.one_of({not_a_number, unknown, -unknown, 1e30F, -1e30F, -3.0F, 200.0F, 1e-40F});
            break;
        case Content::waves:
            break;
        }
        return static_cast<float>(waves(x, y));
    };
    std::vector<float> samples;
    for (int y = 0; y < shape.size.height; ++y)
        for (int x = 0; x < shape.size.width; ++x) {
            const float value = brightness(x - frame * across_, y - frame * down_);
            samples.insert(samples.end(), {value, value * value, value});
        }
    glTextureSubImage2D(id, 0, 0, 0, shape.size.width, shape.size.height, GL_RGB, GL_FLOAT, samples.data());
    return texture;
}

Image draw_map(Dice& dice, Size size, int channels, float low, float high) {
    Image map(size, channels, SampleType::f32);
    const int patch_length = dice.one_of({1, 7, 500});
    const int holes_apart = dice.one_of({1, 2, 10, 10, 1000000});
    float value = low;
    for (float& sample : map.samples<float>()) {
        if (dice.one_in(patch_length))
            value = dice.between(low, high);
        sample = dice.one_in(holes_apart) ? dice.one_of({unknown, unknown, -unknown, not_a_number}) : value;
    }
    return map;
}

} // namespace parallax::test
