#include "sample/snapshot.hpp"

#include <glm/ext/matrix_transform.hpp>

#include <atomic>
#include <thread>

namespace parallax::sample {
namespace {

vec2 centre_of(Size size) {
    return 0.5f * vec2(size.width - 1, size.height - 1);
}

} // namespace

mat3 rotation_about(vec3 axis) {
    return axis == vec3(0) ? mat3(1) : mat3(glm::rotate(glm::mat4(1), length(axis), axis));
}

Snapshot::Snapshot(const Scene& scene, float time) : objects_(scene.objects) {
    for (Object& object : objects_)
        object.pose = {object.pose.position + time * object.velocity,
                       rotation_about(time * object.spin) * object.pose.rotation};
}

std::optional<Hit> Snapshot::trace(const Ray& ray) const {
    std::optional<Hit> nearest;
    for (std::size_t index = 0; index < objects_.size(); ++index) {
        const Object& object = objects_[index];
        const vec3 miss = cross(object.pose.position - ray.origin, ray.direction);
        if (dot(miss, miss) > dot(object.size, object.size))
            continue;
        const Ray local{object.pose.to_local(ray.origin), ray.direction * object.pose.rotation};
        const std::optional<Crossing> entry = enter(object, local);
        if (entry && (!nearest || entry->distance < nearest->distance))
            nearest = Hit{index, entry->distance, local.at(entry->distance), entry->normal};
    }
    return nearest;
}

float Snapshot::clearance(vec3 point, float limit) const {
    for (const Object& object : objects_) {
        const vec3 offset = point - object.pose.position;
        if (dot(offset, offset) < 2 * (dot(object.size, object.size) + limit * limit))
            limit = std::min(limit, distance_to(object, object.pose.to_local(point)));
    }
    return std::max(limit, 0.0f);
}

Ray Camera::ray_through(vec2 pixel) const {
    const vec2 offset = pixel - centre_of(size);
    return {pose.position, pose.rotation * normalize(vec3(offset.x, -offset.y, -focal_length))};
}

vec2 Camera::pixel_towards(vec3 direction) const {
    const vec3 local = direction * pose.rotation;
    return centre_of(size) + focal_length * vec2(local.x, -local.y) / -local.z;
}

void for_each_pixel(Size size, const std::function<void(int, int)>& function) {
    std::atomic<int> next_row = 0;
    std::vector<std::thread> workers(std::max(std::thread::hardware_concurrency(), 1U));
    for (std::thread& worker : workers)
        worker = std::thread([&] {
            for (int y = next_row++; y < size.height; y = next_row++)
                for (int x = 0; x < size.width; ++x)
                    function(x, y);
        });
    for (std::thread& worker : workers)
        worker.join();
}

} // namespace parallax::sample
