#include <parallax/camera.hpp>

#include "core/samples.hpp"

namespace parallax {
namespace {

void require_rectified_size(const Image& image, const StereoRig& rig, std::string_view name) {
    if (image.size() != rig.rectified_size)
        refuse(name, " is ", image.size(), ", but the calibration's rectified size is ", rig.rectified_size);
}

} // namespace

Image depth_from_disparity(const Image& disparity, const StereoRig& rig) {
    require_floats(disparity, 1, "the disparity");
    require_rectified_size(disparity, rig, "the disparity");
    // A StereoPipeline's disparity of such a pair is nonsense, and must not pass for depth.
    if (rig.second != Placement::right)
        refuse("one camera is above the other; only the engine matches such a pair, so ask it for the depth");
    const double offset = rig.disparity_offset();
    const double product = rig.left.ideal.fx * rig.baseline;
    Image depth(disparity.size(), 1, SampleType::f32);
    std::ranges::transform(disparity.samples<float>(), depth.samples<float>().begin(), [&](float value) {
        return is_known(value) && value + offset > 0 ? static_cast<float>(product / (value + offset))
                                                     : unknown;
    });
    return depth;
}

std::vector<CloudPoint> point_cloud(const Image& depth, const Image& picture, const StereoRig& rig) {
    require_floats(depth, 1, "the depth");
    require_picture(picture, "the picture");
    require_rectified_size(depth, rig, "the depth");
    require_rectified_size(picture, rig, "the picture");
    const Pinhole& pinhole = rig.left.ideal;
    const std::span depths = depth.samples<float>();
    const int step = picture.channels() == 1 ? 0 : 1;
    std::vector<CloudPoint> points;
    points.reserve(std::ranges::count_if(depths, is_known));
    with_samples(picture, [&](auto samples) {
        std::size_t index = 0;
        const auto level = [&](int channel) {
            return to_byte(samples[index * picture.channels() + channel * step] /
                           nominal_white(picture.type()));
        };
        for (int y = 0; y < depth.height(); ++y)
            for (int x = 0; x < depth.width(); ++x, ++index)
                if (const float z = depths[index]; is_known(z))
                    points.push_back({{static_cast<float>((x - pinhole.cx) / pinhole.fx * z),
                                       static_cast<float>((y - pinhole.cy) / pinhole.fy * z), z},
                                      {level(0), level(1), level(2)}});
    });
    return points;
}

} // namespace parallax
