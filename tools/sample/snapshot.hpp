// A scene at one instant, and the cameras that look at it.
#pragma once

#include "sample/shapes.hpp"

#include <parallax/image.hpp>

#include <functional>

namespace parallax::sample {

struct Hit {
    /// Into the scene's objects.
    std::size_t object;
    float distance;
    /// In the object's own coordinates.
    vec3 point;
    vec3 normal;
};

class Snapshot {
public:
    Snapshot(const Scene& scene, float time);

    const Object& object(const Hit& hit) const { return objects_[hit.object]; }
    std::optional<Hit> trace(const Ray& ray) const;
    /// The distance to the nearest object, up to `limit`.
    float clearance(vec3 point, float limit) const;

private:
    std::vector<Object> objects_;
};

/// A pinhole. The centre of the top left pixel is (0, 0).
struct Camera {
    Pose pose;
    Size size;
    /// In pixels.
    float focal_length;

    Ray ray_through(vec2 pixel) const;
    vec2 pixel_towards(vec3 direction) const;
};

/// Calls `function(x, y)` for every pixel, on every core.
void for_each_pixel(Size size, const std::function<void(int, int)>& function);

} // namespace parallax::sample
