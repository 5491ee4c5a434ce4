// A scene of rigid objects in metres, with y up. Time 0 is the first frame and time 1 the second.
#pragma once

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <vector>

namespace parallax::sample {

using glm::mat3;
using glm::vec2;
using glm::vec3;

struct Pose {
    vec3 position{0};
    mat3 rotation{1};

    vec3 to_world(vec3 point) const { return rotation * point + position; }
    vec3 to_local(vec3 point) const { return (point - position) * rotation; }
};

/// A cylinder stands along y. An arch is a box less a half cylinder along z that springs from its base.
enum class Shape { ellipsoid, box, cylinder, arch };

enum class Material { ground, brick, stone, marble, crate, barrel, foliage, globe, stripes, puzzle };

struct Object {
    Shape shape;
    Material material;
    /// Half the extent along each of its own axes.
    vec3 size;
    Pose pose;
    /// Per frame. The spin is an axis whose length is the angle in radians.
    vec3 velocity{0};
    vec3 spin{0};
};

struct Scene {
    std::vector<Object> objects;
    /// It looks along its own -z.
    Pose camera;
    Pose next_camera;
    /// In image widths.
    float focal_length = 0;
    float baseline = 0;
    vec3 to_sun{0};
    /// Varies the textures.
    vec3 noise_offset{0};
};

/// By `length(axis)` radians.
mat3 rotation_about(vec3 axis);

/// Seed 0 is the bundled sample; the others rearrange it and change the camera, the light and the motions.
Scene courtyard(unsigned seed);

} // namespace parallax::sample
