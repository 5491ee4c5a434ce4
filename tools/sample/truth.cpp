#include "sample/truth.hpp"

namespace parallax::sample {

Correspondence correspond(const Snapshot& snapshot, const Camera& camera, const Snapshot& other_snapshot,
                          const Camera& other_camera) {
    const Size size = camera.size;
    Correspondence result{Image(size, 2, SampleType::f32), Image(size, 1, SampleType::u8)};
    for_each_pixel(size, [&](int x, int y) {
        const Ray ray = camera.ray_through(vec2(x, y));
        const std::optional<Hit> hit = snapshot.trace(ray);
        const vec3 eye = other_camera.pose.position;
        // The sky is infinitely far away, so it keeps its direction.
        const vec3 sight = hit ? other_snapshot.object(*hit).pose.to_world(hit->point) - eye : ray.direction;
        const vec2 pixel = other_camera.pixel_towards(sight);
        result.flow.at<float>(x, y, 0) = pixel.x - static_cast<float>(x);
        result.flow.at<float>(x, y, 1) = pixel.y - static_cast<float>(y);

        const std::optional<Hit> seen = other_snapshot.trace({eye, normalize(sight)});
        const bool hidden = seen && (!hit || seen->distance < 0.999f * length(sight));
        const bool in_frame = pixel.x >= -0.5f && pixel.x <= size.width - 0.5f && pixel.y >= -0.5f &&
                              pixel.y <= size.height - 0.5f;
        result.visible.at<std::uint8_t>(x, y) = in_frame && !hidden ? 255 : 0;
    });
    return result;
}

Image to_disparity(const Image& flow) {
    Image disparity(flow.size(), 1, SampleType::f32);
    for_each_pixel(flow.size(),
                   [&](int x, int y) { disparity.at<float>(x, y) = std::max(0.0f, -flow.at<float>(x, y)); });
    return disparity;
}

} // namespace parallax::sample
