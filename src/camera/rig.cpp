// Lens models, and the rectification of two cameras.
#include <parallax/camera.hpp>

#include "core/fail.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

namespace parallax {
namespace {

glm::dmat3 to_matrix(const Rotation& rows) {
    return glm::transpose(glm::make_mat3(rows.data()));
}

Rotation to_rows(const glm::dmat3& matrix) {
    const glm::dmat3 transposed = glm::transpose(matrix);
    Rotation rows{};
    std::copy_n(glm::value_ptr(transposed), rows.size(), rows.begin());
    return rows;
}

glm::dvec3 ray_through(const Pinhole& pinhole, glm::dvec2 pixel) {
    return {(pixel.x - pinhole.cx) / pinhole.fx, (pixel.y - pinhole.cy) / pinhole.fy, 1};
}

glm::dvec2 through_fisheye(const std::array<double, 12>& k, glm::dvec3 ray) {
    const double radius = glm::length(glm::dvec2(ray));
    const double angle = std::atan2(radius, ray.z);
    const double a2 = angle * angle;
    const double bent = angle * (1 + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3]))));
    return radius > 0 ? glm::dvec2(ray) * (bent / radius) : glm::dvec2(0);
}

glm::dvec2 through_rational(const std::array<double, 12>& coefficients, glm::dvec3 ray) {
    const auto& [k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4] = coefficients;
    const double x = ray.x / ray.z;
    const double y = ray.y / ray.z;
    const double r2 = x * x + y * y;
    const double radial = (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)));
    return {x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x * x) + r2 * (s1 + r2 * s2),
            y * radial + 2 * p2 * x * y + p1 * (r2 + 2 * y * y) + r2 * (s3 + r2 * s4)};
}

/// From rectified pixels to raw ones.
class Projection {
public:
    explicit Projection(const RectifiedCamera& camera)
        : camera_(camera), to_raw_(glm::inverse(to_matrix(camera.rotation))) {}

    glm::dvec2 operator()(glm::dvec2 pixel) const {
        const auto& [pinhole, lens, distortion, skew] = camera_.raw;
        const glm::dvec3 ray = to_raw_ * ray_through(camera_.ideal, pixel);
        if (lens == LensModel::rational && ray.z <= 0)
            return glm::dvec2(unknown);
        const glm::dvec2 point =
            lens == LensModel::fisheye ? through_fisheye(distortion, ray) : through_rational(distortion, ray);
        return {pinhole.fx * point.x + skew * point.y + pinhole.cx, pinhole.fy * point.y + pinhole.cy};
    }

private:
    RectifiedCamera camera_;
    glm::dmat3 to_raw_;
};

glm::dvec2 centre_of(Size size) {
    return glm::dvec2(size.width - 1, size.height - 1) / 2.0;
}

/// Whether the raw picture covers the rectified one's border. A polynomial lens model turns back on itself
/// beyond the area that was calibrated, so positions must also still be moving outwards there.
bool fills(const RectifiedCamera& camera, Size size) {
    constexpr int steps = 16;
    // Of the way from the centre to the border.
    constexpr double just_inside = 0.99;
    const Projection project(camera);
    const glm::dvec2 centre = centre_of(size);
    for (int step = -steps; step <= steps; ++step) {
        const double along = static_cast<double>(step) / steps;
        for (const glm::dvec2 side : {glm::dvec2(along, -1), {along, 1}, {-1, along}, {1, along}}) {
            const glm::dvec2 border = project(centre + side * centre) - centre;
            const glm::dvec2 within = project(centre + just_inside * side * centre) - centre;
            if (!glm::all(glm::lessThanEqual(glm::abs(border), centre)) ||
                glm::length(border) < glm::length(within))
                return false;
        }
    }
    return true;
}

void choose_ideal_pinhole(StereoRig& rig) {
    const glm::dvec2 centre = centre_of(rig.raw_size);
    glm::dvec2 aim(0);
    double natural_focal = 0;
    for (const RectifiedCamera* camera : {&rig.left, &rig.right}) {
        const glm::dvec3 ray = to_matrix(camera->rotation) * ray_through(camera->raw.pinhole, centre);
        aim += glm::dvec2(ray) / (2 * ray.z);
        natural_focal += (camera->raw.pinhole.fx + camera->raw.pinhole.fy) / 4;
    }
    const auto try_focal = [&](double focal) {
        rig.left.ideal = rig.right.ideal = {focal, focal, centre.x - focal * aim.x, centre.y - focal * aim.y};
        return fills(rig.left, rig.raw_size) && fills(rig.right, rig.raw_size);
    };
    // Each try widens the view by 0.2 %.
    constexpr double focal_step = 0.998;
    // Cameras that share little keep their focal length, and get black borders.
    double focal = 2 * natural_focal;
    if (!try_focal(focal))
        focal = natural_focal;
    else
        while (focal > natural_focal / 2 && try_focal(focal_step * focal))
            focal *= focal_step;
    try_focal(focal);
}

} // namespace

bool StereoRig::needs_rectifying() const {
    const auto is_ideal = [](const RectifiedCamera& camera) {
        return camera.raw.pinhole == camera.ideal && camera.raw.skew == 0 && camera.rotation == no_rotation &&
               camera.raw.lens == LensModel::rational && camera.raw.distortion == Camera().distortion;
    };
    return raw_size != rectified_size || !is_ideal(left) || !is_ideal(right);
}

double StereoRig::disparity_offset() const {
    return second == Placement::right   ? right.ideal.cx - left.ideal.cx
           : second == Placement::below ? right.ideal.cy - left.ideal.cy
                                        : left.ideal.cy - right.ideal.cy;
}

StereoRig make_ideal_rig(double focal_length, double baseline, Size size) {
    constexpr double least = 1e-6;
    constexpr double most = 1e9;
    require_range("the focal length", focal_length, least, most);
    require_range("the baseline", baseline, least, most);
    const glm::dvec2 centre = centre_of(size);
    const Pinhole pinhole{focal_length, focal_length, centre.x, centre.y};
    const RectifiedCamera camera{{pinhole}, no_rotation, pinhole};
    return {size, size, camera, camera, baseline};
}

StereoRig make_stereo_rig(const Camera& left, const Camera& right, const Rotation& rotation,
                          const std::array<double, 3>& translation, Size size) {
    for (const Pinhole& pinhole : {left.pinhole, right.pinhole})
        if (!(pinhole.fx > 0 && pinhole.fy > 0 && std::isfinite(pinhole.fx + pinhole.fy)))
            refuse("a focal length must be above 0");
    // Bouguet's method: each camera turns half way to the other, then both turn until the baseline is x or y.
    const glm::dmat3 half = glm::mat3_cast(
        glm::slerp(glm::dquat(1, 0, 0, 0), glm::normalize(glm::quat_cast(to_matrix(rotation))), 0.5));
    const glm::dvec3 offset = -(glm::transpose(half) * glm::make_vec3(translation.data()));
    const double baseline = glm::length(offset);
    if (!(baseline > 0 && std::isfinite(baseline)))
        refuse("the baseline is ", baseline);
    if (std::abs(offset.z) > std::max(std::abs(offset.x), std::abs(offset.y)))
        refuse("the cameras are neither side by side nor stacked, but one is ahead of the other");
    const bool stacked = std::abs(offset.y) > std::abs(offset.x);
    if (!stacked && offset.x < 0)
        refuse("the second camera is on the left, so the cameras were swapped when they were calibrated");
    const glm::dvec3 axis = stacked ? glm::dvec3(0, std::copysign(1.0, offset.y), 0) : glm::dvec3(1, 0, 0);
    const glm::dmat3 level = glm::mat3_cast(glm::dquat(offset / baseline, axis));

    StereoRig rig{
        size, size, {left, to_rows(level * half)}, {right, to_rows(level * glm::transpose(half))}, baseline};
    if (stacked)
        rig.second = offset.y > 0 ? Placement::below : Placement::above;
    choose_ideal_pinhole(rig);
    return rig;
}

Image rectification_map(const RectifiedCamera& camera, Size rectified_size) {
    const Projection project(camera);
    Image map(rectified_size, 2, SampleType::f32);
    auto value = map.samples<float>().begin();
    for (int y = 0; y < map.height(); ++y)
        for (int x = 0; x < map.width(); ++x) {
            const glm::vec2 position(project({x, y}));
            const bool known = is_known(position.x + position.y);
            *value++ = known ? position.x : unknown;
            *value++ = known ? position.y : unknown;
        }
    return map;
}

} // namespace parallax
