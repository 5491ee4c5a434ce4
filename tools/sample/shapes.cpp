#include "sample/shapes.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <limits>

namespace parallax::sample {
namespace {

constexpr float endless = std::numeric_limits<float>::max();
constexpr vec3 around_y{1, 0, 1};
constexpr vec3 around_z{1, 1, 0};

/// The stretch of a ray that is inside a convex solid. The exit's normal points into the solid.
struct Span {
    Crossing entry{-endless, {}};
    Crossing exit{endless, {}};

    bool empty() const { return entry.distance >= exit.distance; }
};

constexpr Span nowhere{{endless, {}}, {-endless, {}}};

Span common(const Span& a, const Span& b) {
    return {a.entry.distance > b.entry.distance ? a.entry : b.entry,
            a.exit.distance < b.exit.distance ? a.exit : b.exit};
}

Span slab(const Ray& ray, int axis, float half_width) {
    if (ray.direction[axis] == 0)
        return std::abs(ray.origin[axis]) < half_width ? Span() : nowhere;
    vec3 normal(0);
    normal[axis] = -glm::sign(ray.direction[axis]);
    const float middle = -ray.origin[axis] / ray.direction[axis];
    const float half = half_width / std::abs(ray.direction[axis]);
    return {{middle - half, normal}, {middle + half, normal}};
}

Span box(const Ray& ray, vec3 size) {
    return common(slab(ray, 0, size.x), common(slab(ray, 1, size.y), slab(ray, 2, size.z)));
}

/// Where the length of point * `scale` is under 1: an ellipsoid, or with one scale of 0 an endless cylinder.
Span quadric(const Ray& ray, vec3 scale) {
    const vec3 origin = ray.origin * scale;
    const vec3 direction = ray.direction * scale;
    const float pace = std::max(dot(direction, direction), 1e-20f);
    const float middle = -dot(origin, direction) / pace;
    const vec3 closest = origin + middle * direction;
    if (dot(closest, closest) >= 1)
        return nowhere;
    const float half = std::sqrt((1 - dot(closest, closest)) / pace);
    return {{middle - half, normalize((closest - half * direction) * scale)},
            {middle + half, -normalize((closest + half * direction) * scale)}};
}

float opening_radius(const Object& arch) {
    return 0.8f * arch.size.x;
}

Span arch(const Object& object, const Ray& ray) {
    Span solid = box(ray, object.size);
    const Span opening =
        quadric({ray.origin + vec3(0, object.size.y, 0), ray.direction}, around_z / opening_radius(object));
    const float start = std::max(solid.entry.distance, 0.0f);
    if (start > opening.entry.distance && start < opening.exit.distance)
        solid.entry = opening.exit;
    return solid;
}

Span inside(const Object& object, const Ray& ray) {
    switch (object.shape) {
    case Shape::ellipsoid:
        return quadric(ray, 1.0f / object.size);
    case Shape::cylinder:
        return common(quadric(ray, around_y / object.size), slab(ray, 1, object.size.y));
    case Shape::arch:
        return arch(object, ray);
    default:
        return box(ray, object.size);
    }
}

} // namespace

std::optional<Crossing> enter(const Object& object, const Ray& ray) {
    const Span span = inside(object, ray);
    return span.empty() || span.entry.distance <= 0 ? std::nullopt : std::optional(span.entry);
}

float distance_to(const Object& object, vec3 point) {
    const vec3 size = object.size;
    const float to_box = length(max(abs(point) - size, 0.0f));
    switch (object.shape) {
    case Shape::ellipsoid:
        return length(point) * (1 - 1 / length(point / size));
    case Shape::cylinder:
        return length(max(vec2(length(point * around_y) - size.x, std::abs(point.y) - size.y), 0.0f));
    case Shape::arch:
        return std::max(to_box, opening_radius(object) - length(vec2(point.x, point.y + size.y)));
    default:
        return to_box;
    }
}

} // namespace parallax::sample
