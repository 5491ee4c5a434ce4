#include "engine/stereo_views.hpp"

#include "gpu/host_texture.hpp"

#include <tuple>

namespace parallax::engine {
namespace {

auto members_of(const RectifiedCamera& camera) {
    return std::tie(camera.raw.pinhole, camera.raw.lens, camera.raw.distortion, camera.raw.skew,
                    camera.rotation, camera.ideal);
}

gl::TextureRef reference_to(const Texture& map) {
    return gpu::inspect_texture(map, "a rectification map");
}

} // namespace

RigMaps::RigMaps(Device& device, const StereoRig& of)
    : rig(of), left(device.upload(rectification_map(rig.left, rig.rectified_size))),
      right(device.upload(rectification_map(rig.right, rig.rectified_size))) {}

bool RigMaps::serve(const StereoRig& other) const {
    return rig.rectified_size == other.rectified_size && members_of(rig.left) == members_of(other.left) &&
           members_of(rig.right) == members_of(other.right);
}

StereoViews::StereoViews(Lane& lane, const stereo::Pair& frames, std::shared_ptr<const RigMaps> maps,
                         Placement second)
    : lane_(&lane), maps_(std::move(maps)), second_(second), raw_size_(frames.left.size), upright_(frames),
      matched_(frames) {
    if (!maps_ && second_ == Placement::right)
        return;
    gpu::Dispatcher gpu = lane.start_run();
    const auto warp = [&](const imaging::Input& raw, const Texture& map) {
        const imaging::Input view{hold(gpu.texture(raw.format, map.size())), raw.encoding};
        camera::remap(gpu, raw, reference_to(map), view);
        return view;
    };
    const auto lay_down = [&](const imaging::Input& view) {
        return imaging::Input{hold(camera::lay_down(gpu, view, second_)), view.encoding};
    };
    if (maps_)
        matched_ = upright_ = {warp(frames.left, maps_->left), warp(frames.right, maps_->right)};
    if (second_ != Placement::right)
        matched_ = {lay_down(upright_.left), lay_down(upright_.right)};
}

void StereoViews::remove_drift(const camera::RowDrift& drift) {
    gpu::Dispatcher gpu = lane_->start_run();
    matched_.right = {hold(camera::remove_drift(gpu, matched_.right, drift)), matched_.right.encoding};
}

gl::TextureRef StereoViews::stand_up(gpu::Dispatcher& gpu, const gl::TextureRef& texture) {
    return !texture || second_ == Placement::right ? texture : hold(camera::stand_up(gpu, texture, second_));
}

camera::Screen StereoViews::screen() const {
    return {.left_map = maps_ ? reference_to(maps_->left) : gl::TextureRef(),
            .right_map = maps_ ? reference_to(maps_->right) : gl::TextureRef(),
            .raw_size = raw_size_,
            .left = upright_.left,
            .right = upright_.right,
            .second = second_};
}

} // namespace parallax::engine
