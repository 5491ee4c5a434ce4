// The precise refinement's interpolation and its trend against plain references, at odd sizes.
#include "flow/cells.hpp"
#include "flow/precise.hpp"
#include "flow/scenes.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"

#include <glm/geometric.hpp>

using namespace parallax;
using namespace parallax::test;
using glm::ivec2, glm::vec2, glm::vec4;

namespace {

vec2 shear(vec2 position) {
    return vec2(2.3F, -1.4F) + vec2(0.03F * position.y, 0.02F * position.x - 0.01F * position.y);
}

vec2 centre_of(ivec2 cell) {
    return (vec2(cell) + 0.5F) * float{flow::cell_side} - 0.5F;
}

/// By de Boor's recursion.
double b_spline(int degree, double x) {
    if (degree == 0)
        return x >= -0.5 && x < 0.5 ? 1 : 0;
    const double reach = (degree + 1) / 2.0;
    return ((reach + x) * b_spline(degree - 1, x + 0.5) + (reach - x) * b_spline(degree - 1, x - 0.5)) /
           degree;
}

} // namespace

TEST_CASE("resampling is a quintic B-spline in full precision") {
    gpu::Pool pool;
    gpu::Dispatcher gpu(*gpu::Context::of(device()), pool, {"test"});
    const Size size{37, 21};
    const Plane<float> picture(size, [](ivec2 pixel) { return texture_at(5.0F * vec2(pixel)); });
    const Plane<vec2> cells({10, 6}, [](ivec2 cell) { return shear(centre_of(cell)); });
    const Plane<float> expected(size, [&](ivec2 pixel) {
        const vec2 at = vec2(pixel) + shear(pixel);
        double sum = 0;
        for (int i = 0; i < 36; ++i) {
            const ivec2 tap = ivec2(glm::floor(at)) + ivec2(i % 6, i / 6) - 2;
            sum += b_spline(5, at.x - static_cast<double>(tap.x)) *
                   b_spline(5, at.y - static_cast<double>(tap.y)) * picture(tap);
        }
        return at == glm::clamp(at, vec2(1), vec2(35, 19)) ? static_cast<float>(sum) : unknown;
    });
    const gl::Texture picture_texture = to_texture(picture);
    const gl::Texture cells_texture = to_texture(cells);
    const auto actual = to_plane<float>(flow::resample(gpu, picture_texture.ref(), cells_texture.ref()));
    // A few pixels land on the margin's very edge.
    CHECK(agreement(actual, expected, [](float a, float b) { return a == b || std::abs(a - b) < 2e-3F; }) >
          0.995);
}

TEST_CASE("the trend keeps an affine motion up to the frame and across a hole") {
    gpu::Pool pool;
    gpu::Dispatcher gpu(*gpu::Context::of(device()), pool, {"test"});
    const Plane<vec2> expected({35, 19}, [](ivec2 cell) { return shear(centre_of(cell)); });
    const gl::Texture cells = to_texture(Plane<vec4>(expected.size, [&](ivec2 cell) {
        const bool in_hole = std::abs(cell.x - 12) < 4 && cell.y < 9;
        return in_hole ? vec4(50, 50, 0, 0) : vec4(expected(cell), 1 + cell.x % 3, 0);
    }));
    const auto actual = to_plane<vec2>(flow::fit_trend(gpu, cells.ref(), 24));
    CHECK(agreement(actual, expected, [](vec2 a, vec2 b) { return glm::distance(a, b) < 1e-3F; }) == 1);
}
