#include "imaging/pyramid.hpp"

#include "core/arithmetic.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"
#include "support/plane.hpp"

#include <random>

using namespace parallax;
using namespace parallax::test;
using glm::ivec2;

TEST_CASE("every pyramid level is the filtered and halved luma below it") {
    const Size size = GENERATE(Size{1, 1}, Size{65, 33}, Size{259, 131}, Size{322, 6});
    const int finest = GENERATE(0, 2);
    constexpr int coarsest = 8;
    std::mt19937 random(size.width);
    std::array<Image, 2> pictures{Image(size, 3, SampleType::u8), Image(size, 1, SampleType::u8)};
    for (Image& picture : pictures)
        std::ranges::generate(picture.samples<std::uint8_t>(), [&] { return random() % 256; });
    const std::array<Texture, 2> textures{device().upload(pictures[0]), device().upload(pictures[1])};

    gpu::Pool pool;
    gpu::Dispatcher gpu(*gpu::Context::of(device()), pool, {"test"});
    const imaging::Pyramid pyramid(gpu, size, finest, coarsest);
    pyramid.build(gpu, imaging::inspect_input(textures[0], "a"), imaging::inspect_input(textures[1], "b"));

    for (const int layer : {0, 1}) {
        Plane<float> expected(size, [&](ivec2 p) {
            const auto channel = [&](int c) -> float {
                return pictures.at(layer).at<std::uint8_t>(p.x, p.y, c);
            };
            return layer == 0 ? 0.299F * channel(0) + 0.587F * channel(1) + 0.114F * channel(2) : channel(0);
        });
        for (int level = 0; level <= coarsest; ++level) {
            CAPTURE(size.width, layer, level);
            if (level >= finest)
                CHECK(agreement(to_plane<float>(pyramid[level], layer), expected,
                                [](float a, float b) { return std::abs(a - b) < 1e-3F; }) == 1);
            expected = Plane<float>(ceil_div(expected.size, 2), [&](ivec2 p) {
                const glm::vec4 kernel = level % 6 < 3 ? glm::vec4(1, 3, 3, 1) : glm::vec4(0, 4, 4, 0);
                float sum = 0;
                for (int i = 0; i < 16; ++i)
                    sum += kernel[i % 4] * kernel[i / 4] * expected(2 * p - 1 + ivec2(i % 4, i / 4));
                return sum / 64;
            });
        }
    }
}
