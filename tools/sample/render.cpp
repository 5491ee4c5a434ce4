#include "sample/render.hpp"

#include "sample/materials.hpp"

#include <glm/common.hpp>
#include <glm/exponential.hpp>

namespace parallax::sample {
namespace {

constexpr int samples_per_pixel = 21;
constexpr vec3 sunlight{2.5f, 2.05f, 1.5f};
constexpr vec3 skylight{0.36f, 0.45f, 0.64f};
constexpr vec3 bounced_light{0.42f, 0.29f, 0.19f};
constexpr vec3 haze{0.55f, 0.65f, 0.8f};

/// A Fibonacci lattice in the square from -0.5 to 0.5. It is the same in every pixel, so there is no noise.
vec2 lattice_point(int index) {
    return (vec2(index, index * 13 % samples_per_pixel) + 0.5f) / static_cast<float>(samples_per_pixel) -
           0.5f;
}

float openness(const Snapshot& snapshot, vec3 point, vec3 normal) {
    float open = 0;
    for (const float reach : {0.06f, 0.2f, 0.6f})
        open += snapshot.clearance(point + reach * normal, reach) / reach / 3;
    return open * open;
}

/// `jitter` picks a point on the sun.
vec3 radiance(const Scene& scene, const Snapshot& snapshot, const Ray& ray, vec2 jitter) {
    const std::optional<Hit> hit = snapshot.trace(ray);
    if (!hit)
        return sky_colour(ray.direction, scene.noise_offset);

    const Object& object = snapshot.object(*hit);
    const vec3 offset = scene.noise_offset + 17.0f * static_cast<float>(hit->object);
    const auto surface_near = [&](vec3 step) {
        return surface_at(object, hit->point + step, hit->normal, offset);
    };
    const Surface surface = surface_near(vec3(0));
    constexpr float step = 0.003f;
    const vec3 across = normalize(cross(hit->normal, vec3(0.48f, 0.6f, 0.64f)));
    vec3 tilted = hit->normal;
    for (const vec3 tangent : {across, cross(hit->normal, across)})
        tilted -=
            tangent * glm::clamp((surface_near(step * tangent).relief - surface.relief) / step, -1.0f, 1.0f);
    const vec3 normal = object.pose.rotation * normalize(tilted);
    const vec3 outward = object.pose.rotation * hit->normal;
    const vec3 point = ray.at(hit->distance) + 0.002f * outward;

    const vec3 to_sun = normalize(scene.to_sun + 0.045f * vec3(jitter.x, jitter.y, -jitter.x));
    const bool sunlit = dot(outward, to_sun) > 0 && !snapshot.trace({point, to_sun});
    const vec3 direct = sunlit ? sunlight * std::max(dot(normal, to_sun), 0.0f) : vec3(0);
    const vec3 ambient =
        mix(bounced_light, skylight, 0.5f + 0.5f * normal.y) * openness(snapshot, point, outward);
    const float highlight = std::pow(std::max(dot(normal, normalize(to_sun - ray.direction)), 0.0f), 70.0f);
    const vec3 colour = surface.albedo * (direct + ambient) + 0.6f * surface.gloss * highlight * direct;
    return mix(haze, colour, std::exp(-hit->distance / 330));
}

/// A film-like shoulder, then gamma.
vec3 develop(vec3 light) {
    return pow(1.0f - exp(-1.15f * pow(max(light, 0.0f), vec3(1.22f))), vec3(1 / 2.2f));
}

} // namespace

Image render(const Scene& scene, const Snapshot& snapshot, const Camera& camera) {
    Image picture(camera.size, 3, SampleType::u8);
    for_each_pixel(camera.size, [&](int x, int y) {
        vec3 sum(0);
        for (int i = 0; i < samples_per_pixel; ++i) {
            const Ray ray = camera.ray_through(vec2(x, y) + 1.2f * lattice_point(i));
            sum += radiance(scene, snapshot, ray, lattice_point(i * 5 % samples_per_pixel));
        }
        const vec3 colour = develop(sum / static_cast<float>(samples_per_pixel));
        for (int channel = 0; channel < 3; ++channel)
            picture.at<std::uint8_t>(x, y, channel) =
                static_cast<std::uint8_t>(std::lround(255 * colour[channel]));
    });
    return picture;
}

} // namespace parallax::sample
