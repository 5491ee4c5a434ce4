// The accuracy gate that needs no reference data: drawn scenes of the kinds that flow finds hard.
#include "flow/scenes.hpp"
#include "support/catch.hpp"
#include "support/gpu.hpp"

#include <parallax/flow.hpp>

#include <glm/geometric.hpp>

#include <numbers>

using namespace parallax;
using namespace parallax::test;
using glm::ivec2, glm::vec2;

namespace {

constexpr Size size{176, 96};

/// A surface as the second frame shows it. The first looks it up through its motion, so the truth is exact.
struct Layer {
    Motion motion;
    std::function<float(vec2)> brightness;
    std::function<bool(vec2)> covers = [](vec2) { return true; };
};

struct Scene {
    const char* name;
    /// Back to front.
    std::vector<Layer> layers;
    /// The most mean end-point error of `fast`, `balanced` and `best`.
    std::array<float, 3> bounds;
    float second_exposure = 1;

    const Layer& surface(vec2 position, float time_left) const {
        return *std::find_if(layers.rbegin(), layers.rend(), [&](const Layer& layer) {
            return layer.covers(position + time_left * layer.motion(position));
        });
    }

    Image frame(int index) const {
        const float time_left = index == 0 ? 1 : 0;
        return to_image({size, [&](ivec2 pixel) {
                             float sum = 0;
                             for (int i = 0; i < 4; ++i) {
                                 const vec2 p = vec2(pixel) + 0.25F + 0.5F * vec2(ivec2(i % 2, i / 2));
                                 const Layer& layer = surface(p, time_left);
                                 sum += layer.brightness(p + time_left * layer.motion(p)) / 4;
                             }
                             const float noise = texture_at(97.0F * vec2(pixel), 9 + index) / 40;
                             return (index == 0 ? 1 : second_exposure) * sum + noise;
                         }});
    }
};

auto paint(unsigned seed, float darkest = 0, float contrast = 0.9F) {
    return [=](vec2 p) { return darkest + contrast * texture_at(p, seed); };
}

/// Within `radius` of a line.
auto capsule(vec2 start, vec2 end, float radius) {
    return [=](vec2 p) {
        const vec2 span = end - start;
        const float along = std::clamp(glm::dot(p - start, span) / glm::dot(span, span), 0.0F, 1.0F);
        return glm::distance(p, start + along * span) < radius;
    };
}

float slats(vec2 p) {
    return 130 + 50 * std::sin(2 * std::numbers::pi_v<float> * p.x / 7);
}

float particles(vec2 p) {
    return 240 * glm::smoothstep(135.0F, 190.0F, texture_at(5.0F * p, 6));
}

vec2 road(vec2 p) {
    return std::max(p.y - 40, 0.0F) / 330 * (p - vec2(88, 40));
}

vec2 eddies(vec2 p) {
    return 2.0F * vec2(std::sin(p.y / 11), std::cos(p.x / 13));
}

std::vector<Scene> scenes() {
    return {
        {"a facade of slats, which match one period off too",
         {{shift(9.3F, 2.6F), paint(1)}, {shift(9.3F, 2.6F), slats, capsule({70, 48}, {110, 48}, 34)}},
         {0.38F, 0.18F, 0.1F}},
        {"a fast body on thin legs",
         {{shift(-1, 0.5F), paint(2, 90, 0.6F)},
          {shift(17, -6), paint(3, 0, 0.4F), capsule({80, 30}, {110, 28}, 14)},
          {shift(17, -6), paint(3, 0, 0.4F), capsule({80, 30}, {72, 78}, 3)},
          {shift(17, -6), paint(3, 0, 0.4F), capsule({110, 30}, {120, 76}, 3)}},
         {6.2F, 0.43F, 0.17F}},
        {"a road that leaves the frame, past a pole, as the exposure falls",
         {{road, paint(4)}, {shift(6, 0), paint(5, 0, 0.5F), capsule({140, 0}, {140, 62}, 5)}},
         {1, 0.39F, 0.22F},
         0.8F},
        {"particles in eddies", {{eddies, particles}}, {0.39F, 0.32F, 0.16F}},
    };
}

} // namespace

TEST_CASE("each preset keeps its accuracy on drawn scenes") {
    for (const Scene& scene : scenes()) {
        const Image first = scene.frame(0);
        const Image second = scene.frame(1);
        const Motion truth = [&](vec2 p) { return scene.surface(p, 1).motion(p); };
        for (const Preset preset : {Preset::fast, Preset::balanced, Preset::best}) {
            CAPTURE(scene.name, preset);
            const Image flow = FlowPipeline(device(), FlowOptions(preset)).run(first, second).flow;
            CHECK(mean(end_point_errors(flow, truth)) < scene.bounds.at(static_cast<std::size_t>(preset)));
        }
    }
}
