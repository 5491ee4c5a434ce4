// Geometry in an object's own coordinates.
#pragma once

#include "sample/scene.hpp"

#include <optional>

namespace parallax::sample {

struct Ray {
    vec3 origin;
    /// Of length 1.
    vec3 direction;

    vec3 at(float distance) const { return origin + distance * direction; }
};

struct Crossing {
    float distance;
    vec3 normal;
};

/// Where a ray from outside enters the object.
std::optional<Crossing> enter(const Object& object, const Ray& ray);

/// About how far a point outside is from the object.
float distance_to(const Object& object, vec3 point);

} // namespace parallax::sample
