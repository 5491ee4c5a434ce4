#include "camera/reprojection.hpp"

namespace parallax::camera {

Reprojection reproject(gpu::Dispatcher& gpu, const StereoRig& rig, const gl::TextureRef& disparity,
                       const gl::TextureRef& confidence, float least_confidence) {
    const Size size = disparity.size;
    const Pinhole& left = rig.left.ideal;
    const double focal_length = rig.second == Placement::right ? left.fx : left.fy;
    Reprojection result{gpu.texture(GL_R32F, size),
                        confidence ? gpu.texture(GL_RGBA32F, size) : gpu::TextureLease()};
    gpu.dispatch({
        .label = "reproject",
        .shader = "camera/reproject.comp",
        .defines = {{"POINTS", static_cast<bool>(confidence)}},
        .resources = {gpu::reads("disparity", disparity), gpu::reads("confidence", confidence),
                      gpu::writes("depth", result.depth), gpu::writes("points", result.points)},
        .uniforms = {{"size", size},
                     {"infinite_disparity", static_cast<float>(-rig.disparity_offset())},
                     {"depth_scale", static_cast<float>(focal_length * rig.baseline)},
                     {"least_confidence", least_confidence},
                     {"focal_length", glm::vec2(left.fx, left.fy)},
                     {"principal_point", glm::vec2(left.cx, left.cy)}},
        .extent = size,
    });
    return result;
}

} // namespace parallax::camera
