// Each GPU stage against its CPU reference, at odd sizes, on the fastest and on the core path.
#include "flow/dense.hpp"
#include "flow/reference.hpp"
#include "flow/scenes.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"

using namespace parallax;
using namespace parallax::test;
using glm::ivec2, glm::vec2, glm::vec4;
using reference::Field, reference::Flow;

namespace {

vec2 zoom(vec2 position) {
    return vec2(2.3F, -1.4F) + 0.02F * vec2(position.x, 0.5F * position.y);
}

/// The true flow at each cell, with noise, and here and there a wild or distrusted patch.
std::array<Field, 2> rough_fields(Size grid, float cell_side, float scale, float noise) {
    const auto field = [&](float sign, unsigned seed) {
        return Field(grid, [&](ivec2 cell) {
            const auto random = [&](unsigned i) {
                return texture_at(97.0F * vec2(cell), seed + i) / 128 - 1;
            };
            const vec2 centre = (vec2(cell) + 0.5F) * cell_side;
            const vec2 error =
                noise * vec2(random(0), random(1)) + (random(2) > 0.4F ? vec2(5.1F, 3.2F) : vec2(0));
            return vec4(scale * (sign * zoom(centre) + error), std::clamp(0.45F + random(3), 0.0F, 1.0F),
                        texture_at(0.2F * centre));
        });
    };
    return {field(1, 10), field(-1, 20)};
}

struct Rig {
    Rig(Path path, Size size, int patch_size, int stride, int number = 1)
        : gpu(*gpu::Context::of(device(path)), pool, {"test"}), images(moving_texture(size, zoom)),
          coarser(rough_fields(ceil_div(size, 2 * stride), 2.0F * static_cast<float>(stride), 0.5F, 1.5F)),
          patches(rough_fields(ceil_div(size, stride), static_cast<float>(stride), 1, 0.7F)),
          level{.number = number,
                .images = images_texture.ref(),
                .coarser = coarser_texture.ref(),
                .patch_size = patch_size,
                .stride = stride,
                .checked = true,
                .directions = 2} {}

    reference::Level cpu(int direction) const {
        return {level, tuning, images.at(direction), images.at(1 - direction), coarser.at(direction)};
    }

    gpu::Pool pool;
    gpu::Dispatcher gpu;
    std::array<Plane<float>, 2> images;
    std::array<Field, 2> coarser;
    std::array<Field, 2> patches;
    gl::Texture images_texture = to_texture(images);
    gl::Texture coarser_texture = to_texture(coarser);
    gl::Texture patches_texture = to_texture(patches);
    flow::Tuning tuning;
    flow::Level level;
};

// GPUs filter with eight fractional bits, which shifts each result a little and tips a few close decisions.
void require_same_patches(const gl::TextureRef& actual, int direction, const Field& expected) {
    CHECK(agreement(to_plane<vec4>(actual, direction), expected, [](vec4 a, vec4 b) {
              return glm::distance(vec2(a), vec2(b)) < 0.03F && std::abs(a.z - b.z) < 0.02F &&
                     std::abs(a.w - b.w) < 0.01F;
          }) > 0.96);
}

auto within(float tolerance) {
    return [=](auto a, auto b) { return glm::distance(a, b) < tolerance; };
}

} // namespace

TEST_CASE("motion search and propagation match the reference") {
    const Path path = GENERATE(from_range(distinct_paths()));
    // Sizes on both sides of the switch between wide and narrow teams, and patches that do not fill theirs.
    const auto [size, patch_size, stride] = GENERATE(table<Size, int, int>(
        {{{67, 45}, 8, 4}, {{163, 111}, 8, 4}, {{51, 37}, 4, 4}, {{59, 43}, 7, 3}, {{75, 53}, 16, 8}}));
    CAPTURE(path, size.width, patch_size);
    Rig rig(path, size, patch_size, stride);
    const flow::MatchEffort effort{.iterations = 3, .random_trials = 2, .seed = 5};

    const auto searched = flow::search_motion(rig.gpu, rig.level, rig.tuning, effort, {});
    const auto propagated =
        flow::propagate(rig.gpu, rig.level, rig.tuning, effort, 2, rig.patches_texture.ref());
    for (const int d : {0, 1}) {
        require_same_patches(searched, d, reference::search_motion(rig.cpu(d), effort));
        require_same_patches(
            propagated, d,
            reference::propagate(rig.cpu(d), effort, 2, rig.patches.at(d), rig.patches.at(1 - d)));
    }
}

TEST_CASE("the check and the affine fill match the reference, fused and apart") {
    const Path path = GENERATE(from_range(distinct_paths()));
    const auto [size, samples, stops] =
        GENERATE(table<Size, int, int>({{{67, 45}, 64, 1}, {{301, 223}, 64, 1}, {{163, 111}, 100, 3}}));
    CAPTURE(path, size.width);
    Rig rig(path, size, 8, 4);
    const flow::FillEffort effort{.samples = samples, .fits = 3, .path_stops = stops};

    const auto filled =
        flow::check_and_fill(rig.gpu, rig.level, rig.tuning, effort, rig.patches_texture.ref());
    for (const int d : {0, 1}) {
        const Field checked = reference::check(rig.cpu(d), rig.patches.at(d), rig.patches.at(1 - d));
        const Field expected = reference::fill(rig.cpu(d), effort, checked);
        REQUIRE(agreement(checked, expected, within(0.1F)) < 0.9);
        require_same_patches(filled, d, expected);
    }
}

TEST_CASE("densify matches the reference") {
    Rig rig(Path::fastest, {67, 45}, 8, GENERATE(3, 4));
    const auto direction = GENERATE(flow::forward, flow::backward);
    const auto result = rig.gpu.texture(GL_RG32F, rig.level.size());

    flow::densify(rig.gpu, {rig.level, rig.patches_texture.ref(), direction}, rig.tuning.densify, result);
    const Flow expected = reference::densify(rig.cpu(direction), rig.patches.at(direction));
    CHECK(agreement(to_plane<vec2>(result), expected, within(0.01F)) > 0.98);
    CHECK(agreement(to_plane<vec2>(result), expected, within(0.2F)) == 1);
}

TEST_CASE("refinement matches the reference, in one tile and in several") {
    const Size size = GENERATE(Size{25, 23}, Size{67, 45});
    constexpr float tolerance = 0.01F;
    const auto direction = GENERATE(flow::forward, flow::backward);
    Rig rig(Path::fastest, size, 8, 4);
    const Flow base(size, [&](ivec2 p) {
        const vec2 wobble(texture_at(vec2(p), 7), texture_at(vec2(p), 8));
        return (direction == flow::forward ? 1.0F : -1.0F) * zoom(vec2(p)) + (wobble - 128.0F) / 100.0F;
    });
    const gl::Texture base_texture = to_texture(base);
    const auto result = rig.gpu.texture(GL_RG32F, size);
    const FlowOptions options;

    flow::refine(rig.gpu, {rig.level, rig.patches_texture.ref(), direction}, options, rig.tuning.refine, 3,
                 base_texture.ref(), result);
    const Flow expected = reference::refine(rig.cpu(direction), options, 3, rig.patches.at(direction), base);
    REQUIRE(agreement(base, expected, within(tolerance)) < 0.2);
    CHECK(agreement(to_plane<vec2>(result), expected, within(tolerance)) > 0.95);
    CHECK(agreement(to_plane<vec2>(result), expected, within(5 * tolerance)) == 1);
}

TEST_CASE("upsampling is bilinear and scales the vectors") {
    Rig rig(Path::fastest, {17, 12}, 8, 4, 2);
    const Flow coarse(rig.level.size(), [](ivec2 p) { return vec2(texture_at(vec2(p)) / 50, p.x - p.y); });
    const gl::Texture coarse_texture = to_texture(coarse);
    const auto result = rig.gpu.texture(GL_RG32F, {67, 45});

    flow::upsample(rig.gpu, rig.level, coarse_texture.ref(), result);
    const Flow expected(result.size,
                        [&](ivec2 p) { return 4.0F * coarse.bilinear((vec2(p) + 0.5F) / 4.0F); });
    CHECK(agreement(to_plane<vec2>(result), expected, within(0.01F)) == 1);
}

TEST_CASE("confidence matches the reference") {
    Rig rig(Path::fastest, {67, 45}, 8, 4, 0);
    const Flow forward = reference::densify(rig.cpu(0), rig.patches[0]);
    const Flow backward = reference::densify(rig.cpu(1), rig.patches[1]);
    const gl::Texture forward_texture = to_texture(forward);
    const gl::Texture backward_texture = to_texture(backward);
    const auto result = rig.gpu.texture(GL_R32F, forward.size);

    const std::array<Plane<float>, 2> wide = moving_texture({34, 23}, zoom);
    const gl::Texture wide_texture = to_texture(wide);
    // The rough flow would leave the surroundings no say.
    rig.tuning.confidence.wide_tolerance = 2;

    flow::rate_confidence(rig.gpu, {rig.level, rig.patches_texture.ref(), flow::forward},
                          {.number = 1, .images = wide_texture.ref()}, rig.tuning.confidence,
                          forward_texture.ref(), backward_texture.ref(), result);
    const Plane<float> expected =
        reference::confidence(rig.cpu(0), wide[0], rig.patches[0], forward, backward);
    CHECK(agreement(to_plane<float>(result), expected, within(0.02F)) == 1);
}
