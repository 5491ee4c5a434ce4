// The sample scene: a paved court between two arcades, with things that roll, spin and fly.
#include "sample/scene.hpp"

#include <numbers>
#include <random>

namespace parallax::sample {
namespace {

constexpr float quarter_turn = std::numbers::pi_v<float> / 2;
constexpr vec3 up{0, 1, 0};

/// Strays from the bundled sample's values, except for seed 0.
class Variation {
public:
    explicit Variation(unsigned seed) : engine_(seed), strength_(seed == 0 ? 0 : 1) {}

    /// The standard's distributions differ between libraries; its engines do not.
    float operator()(float value, float spread) {
        return value + strength_ * spread * (static_cast<float>(engine_()) / 0x1p31f - 1);
    }
    vec3 operator()(vec3 value, vec3 spread) {
        return vec3{(*this)(value.x, spread.x), (*this)(value.y, spread.y), (*this)(value.z, spread.z)};
    }
    /// Somewhere else on the floor.
    vec3 place(vec3 position) { return (*this)(position, {0.7f, 0, 0.6f}); }
    mat3 heading(float angle) { return rotation_about((*this)(angle, 0.7f) * up); }

private:
    std::mt19937 engine_;
    float strength_;
};

/// Bays along the pose's x axis.
void add_arcade(std::vector<Object>& objects, const Pose& start, int bays) {
    constexpr float bay = 2.4f;
    const auto add = [&](Shape shape, Material material, vec3 size, vec3 centre) {
        objects.push_back({shape, material, size, {start.to_world(centre), start.rotation}});
    };
    for (int i = 0; i <= bays; ++i) {
        const float x = bay * static_cast<float>(i);
        add(Shape::box, Material::stone, {0.32f, 0.15f, 0.32f}, {x, 0.15f, 0});
        add(Shape::cylinder, Material::marble, {0.2f, 0.8f, 0.2f}, {x, 1.1f, 0});
        add(Shape::box, Material::stone, {0.32f, 0.09f, 0.32f}, {x, 1.99f, 0});
        if (i < bays)
            add(Shape::arch, Material::brick, {bay / 2, 0.7f, 0.25f}, {x + bay / 2, 2.78f, 0});
    }
    const float half_length = bay * static_cast<float>(bays) / 2;
    add(Shape::box, Material::stone, {half_length + 0.35f, 0.1f, 0.38f}, {half_length, 3.58f, 0});
}

void add_landscape(std::vector<Object>& objects, Variation& vary) {
    objects.push_back({Shape::box, Material::ground, {200, 0.5f, 200}, {-0.5f * up}});
    for (const vec3 hill : {vec3(-50, 11, -110), vec3(15, 8, -140), vec3(75, 13, -120)})
        objects.push_back(
            {Shape::ellipsoid, Material::foliage, {55, vary(hill.y, 3), 30}, {{hill.x, -1, hill.z}}});
    // Cypresses: x, half the height, z.
    for (const vec3 tree :
         {vec3(-11, 3.2f, -12), vec3(-9.5f, 2.8f, -18), vec3(-3.2f, 3.6f, -21), vec3(2.6f, 2.4f, -27),
          vec3(9, 3.7f, -20), vec3(11.6f, 3, -23), vec3(17, 3.2f, -32), vec3(-10, 2.8f, -6.5f)})
        objects.push_back(
            {Shape::ellipsoid, Material::foliage, {0.75f, tree.y, 0.75f}, {vary.place(tree) - 0.4f * up}});

    const vec3 balloon = vary({8.5f, 14.6f, -54}, {9, 1.5f, 5});
    const vec3 drift = vary({-0.3f, 0.14f, 0}, {0.4f, 0.1f, 0});
    objects.push_back({Shape::ellipsoid, Material::stripes, {1.7f, 2, 1.7f}, {balloon}, drift});
    objects.push_back({Shape::box, Material::crate, vec3(0.28f), {balloon - 2.65f * up}, drift});
    for (const float side : {-0.25f, 0.25f})
        objects.push_back({Shape::cylinder,
                           Material::barrel,
                           {0.025f, 0.3f, 0.025f},
                           {balloon + vec3(side, -2.2f, 0)},
                           drift});
}

void add_still_life(std::vector<Object>& objects, Variation& vary) {
    const vec3 stack = vary.place({-2.5f, 0, -3.2f});
    objects.push_back({Shape::box, Material::crate, vec3(0.5f), {stack + 0.5f * up, vary.heading(0.5f)}});
    objects.push_back({Shape::box, Material::crate, vec3(0.33f), {stack + 1.33f * up, vary.heading(1.0f)}});
    objects.push_back(
        {Shape::cylinder, Material::barrel, {0.36f, 0.5f, 0.36f}, {vary.place({-1.6f, 0.5f, -5.6f})}});
    for (const vec3 spot : {vec3(4.2f, 0, -6.2f), vec3(1.9f, 0, -8)}) {
        const vec3 pot = vary.place(spot);
        objects.push_back({Shape::box, Material::stone, vec3(0.3f), {pot + 0.3f * up, vary.heading(0.3f)}});
        objects.push_back({Shape::cylinder, Material::barrel, {0.035f, 0.35f, 0.035f}, {pot + 0.9f * up}});
        objects.push_back({Shape::ellipsoid, Material::foliage, vec3(0.5f), {pot + 1.6f * up}});
    }
}

void add_moving_things(std::vector<Object>& objects, Variation& vary) {
    const auto add_rolling = [&](Object object) {
        object.spin = cross(up, object.velocity) / object.size.x;
        objects.push_back(object);
    };
    add_rolling({Shape::ellipsoid,
                 Material::stripes,
                 vec3(0.4f),
                 {vary.place({-1.0f, 0.4f, -0.7f}), rotation_about(vary({0.8f, 0.2f, 0.5f}, vec3(1)))},
                 vary({0.075f, 0, 0.01f}, {0.12f, 0, 0.06f})});
    const mat3 lying = vary.heading(0.9f) * rotation_about({0, 0, quarter_turn});
    add_rolling({Shape::cylinder,
                 Material::barrel,
                 {0.36f, 0.5f, 0.36f},
                 {vary.place({2.15f, 0.36f, -1.7f}), lying},
                 vary(-0.06f, 0.1f) * lying[2]});

    const vec3 stand = vary.place({0.45f, 0, -3.4f});
    objects.push_back({Shape::cylinder, Material::stone, {0.55f, 0.08f, 0.55f}, {stand + 0.08f * up}});
    objects.push_back({Shape::cylinder, Material::marble, {0.22f, 0.32f, 0.22f}, {stand + 0.48f * up}});
    objects.push_back({Shape::cylinder, Material::stone, {0.36f, 0.04f, 0.36f}, {stand + 0.84f * up}});
    objects.push_back(
        {Shape::ellipsoid, Material::globe, vec3(0.58f), {stand + 1.45f * up}, {}, vary(-0.14f, 0.15f) * up});

    objects.push_back(
        {Shape::box,
         Material::puzzle,
         vec3(0.22f),
         {vary({1.55f, 1.75f, -0.6f}, {1, 0.3f, 0.4f}), rotation_about(vary({0.6f, 0.6f, 0.2f}, vec3(1)))},
         vary({-0.02f, -0.075f, 0.03f}, vec3(0.1f)),
         vary({0.03f, 0.05f, 0.11f}, vec3(0.08f))});
    objects.push_back({Shape::ellipsoid,
                       Material::marble,
                       vec3(0.17f),
                       {vary({-0.75f, 1.9f, -1.4f}, {0.8f, 0.3f, 0.4f})},
                       vary({0.04f, 0.09f, 0}, vec3(0.1f))});
}

} // namespace

Scene courtyard(unsigned seed) {
    Variation vary(seed);
    Scene scene;
    add_landscape(scene.objects, vary);
    add_arcade(scene.objects, {{-3.7f, 0, -9.6f}}, 6);
    add_arcade(scene.objects, {{-4.3f, 0, 0.6f}, rotation_about(quarter_turn * up)}, 4);
    add_still_life(scene.objects, vary);
    add_moving_things(scene.objects, vary);

    scene.camera.position = vary({0, 1.45f, 3.3f}, {1, 0.35f, 0.4f});
    scene.camera.rotation = rotation_about(vary(0.03f, 0.2f) * up);
    scene.camera.rotation *= rotation_about(vary({-0.03f, 0, 0}, {0.05f, 0, 0.04f}));
    scene.next_camera.position = scene.camera.to_world(vary({0.015f, 0, -0.09f}, {0.08f, 0.03f, 0.15f}));
    scene.next_camera.rotation = scene.camera.rotation * rotation_about(vary({0, 0.002f, 0}, vec3(0.012f)));
    scene.focal_length = vary(0.85f, 0.12f);
    scene.baseline = vary(0.2f, 0.08f);
    scene.to_sun = normalize(vary({0.8f, 0.46f, 0.36f}, {0.6f, 0.15f, 0.3f}));
    scene.noise_offset = round(vary(vec3(0), vec3(100)));
    return scene;
}

} // namespace parallax::sample
