// Each stage of an in-between frame against its CPU reference, at an odd size. Each gets what the GPU made of
// the one before. None has a path for subgroups.
#include "support/catch.hpp"
#include "support/gpu.hpp"
#include "support/waves.hpp"
#include "video/reference.hpp"
#include "video/synthesis.hpp"

namespace parallax::test {
namespace {

using glm::ivec2, glm::vec2, glm::vec4;
using reference::Both, reference::Flow, reference::Picture;

constexpr Size size{71, 45};
constexpr vec2 pan{5.3F, -1.7F};

/// A pan under a black bar, a still grating, and a ball.
Picture scene(float time) {
    return {size, [&, red = Waves(1), green = Waves(2)](ivec2 pixel) {
                const vec2 point = vec2(pixel) - time * pan;
                if (pixel.y < 5)
                    return vec4(0, 0, 0, 1);
                if (pixel.y > 33 && pixel.x > 30 && pixel.x % 7 < 3)
                    return vec4(1, 1, 0.1F, 1);
                if (glm::distance(vec2(pixel), vec2(14 + 26 * time, 19)) < 5)
                    return vec4(0.1F, 0.2F, 1, 0.5F);
                return vec4(red(point.x, point.y), green(point.x, point.y), 0.3F, 1);
            }};
}

/// Near the pan, but wrong in a strip.
Flow rough_flow(float gain, unsigned seed) {
    return {size, [&, noise = Waves(seed)](ivec2 pixel) {
                const vec2 error(noise(pixel.x, pixel.y) - 0.5, noise(pixel.y, pixel.x) - 0.5);
                return gain * pan + (std::abs(pixel.x - 58) < 4 ? 23.0F : 0.4F) * error;
            }};
}

template <class T>
gpu::TextureLease leased(gpu::Dispatcher& gpu, const Plane<T>& plane) {
    gpu::TextureLease texture = gpu.texture(Plane<T>::texture_format, plane.size);
    glTextureSubImage2D(texture.id, 0, 0, 0, plane.size.width, plane.size.height, Plane<T>::pixel_format,
                        GL_FLOAT, plane.values.data());
    return texture;
}

video::Step step_of(gpu::Dispatcher& gpu, const reference::Flows& flows) {
    return {leased(gpu, flows[0]), leased(gpu, flows[1]), leased(gpu, Plane<float>({1, 1}))};
}

template <class T>
Both<T> both_layers(const gl::TextureRef& texture) {
    return {to_plane<T>(texture, 0), to_plane<T>(texture, 1)};
}

/// Halves and a GPU's filter weights have few bits, which also tips some close decisions.
template <class T>
double share_within(float bound, const Plane<T>& actual, const Plane<T>& expected) {
    return agreement(actual, expected, [=](T a, T b) { return glm::distance(a, b) < bound; });
}

TEST_CASE("each stage of an in-between frame agrees with its reference") {
    gpu::Pool pool;
    gpu::Dispatcher gpu(*gpu::Context::of(device()), pool, {"test"});
    const float time = 0.4F;
    const Both<vec4> frames{scene(0), scene(1)};
    const reference::Flows flows{rough_flow(1, 3), rough_flow(-1, 4)};
    const std::array<reference::Flows, 2> outer{
        {{rough_flow(0.5F, 5), rough_flow(-0.5F, 6)}, {rough_flow(1.6F, 7), rough_flow(-1.6F, 8)}}};
    const gpu::TextureLease first = leased(gpu, frames[0]);
    const gpu::TextureLease second = leased(gpu, frames[1]);
    const video::Step step = step_of(gpu, flows);
    const video::Step before = step_of(gpu, outer[0]);
    const video::Step after = step_of(gpu, outer[1]);
    const video::Interval interval{{first, second}, step, &before, &after};

    video::Motion motion{video::find_backdrop(gpu, step.forward)};
    motion.overlay = video::find_overlay(gpu, interval.frames, step.forward, motion.backdrop);
    video::prepare_pixels(gpu, interval, motion);
    reference::Motion made{to_plane<vec2>(motion.backdrop), to_plane<float>(motion.overlay),
                           both_layers<vec4>(motion.pixels), both_layers<vec4>(motion.accelerations)};
    CHECK(share_within(0.05F, made.backdrop, reference::find_backdrop(flows[0], motion.backdrop.size)) >
          0.99);
    CHECK(share_within(0.04F, made.overlay, reference::find_overlay(frames, flows[0], made.backdrop)) >
          0.995);
    CHECK(made.overlay({9, 2}) == 1);
    CHECK(made.overlay({43, 39}) > 0.9F);

    const gpu::TextureLease strays = video::find_strays(gpu, interval.frames, motion.pixels);
    motion.pixels = video::adopt_strays(gpu, interval.frames, motion.pixels, strays);
    const Both<vec4> adopted = both_layers<vec4>(motion.pixels);
    for (const int side : {0, 1}) {
        CAPTURE(side);
        const Both<vec4> prepared = reference::prepare_pixels(frames, flows, outer.at(side), made, side);
        CHECK(share_within(0.05F, made.pixels.at(side), prepared[0]) > 0.99);
        CHECK(share_within(0.03F, made.accelerations.at(side), prepared[1]) > 0.99);
        const Flow found = to_plane<vec2>(strays, side);
        CHECK(share_within(0.01F, found, reference::find_strays(frames, made.pixels, side)) > 0.85);
        CHECK(share_within(0.05F, adopted.at(side),
                           reference::adopt_strays(frames, made.pixels, found, side)) > 0.99);
        CHECK(glm::distance(vec2(adopted.at(side)({14 + 26 * side, 19})), vec2(26, 0)) < 1);
    }
    made.pixels = adopted;

    const gpu::TextureLease paths = video::trace_paths(gpu, motion, time);
    const Both<vec4> traced = both_layers<vec4>(paths);
    const Both<vec4> expected_paths = reference::trace_paths(made, time);
    for (const int side : {0, 1})
        CHECK(share_within(0.04F, traced.at(side), expected_paths.at(side)) > 0.98);

    const video::Blend blend = video::blend_paths(gpu, interval.frames, motion, paths, time);
    const reference::Blend blended{to_plane<vec4>(blend.colours), to_plane<float>(blend.doubts)};
    const reference::Blend expected = reference::blend_paths(frames, made, traced, time);
    CHECK(share_within(0.005F, blended.colours, expected.colours) > 0.99);
    CHECK(share_within(0.7F, blended.doubts, expected.doubts) > 0.99);

    const gpu::TextureLease target = gpu.texture(GL_RGBA32F, size);
    video::finish_frame(gpu, interval, motion, blend, time, target, 1);
    CHECK(share_within(0.003F, to_plane<vec4>(target), reference::finish_frame(frames, made, blended, time)) >
          0.995);
}

} // namespace
} // namespace parallax::test
