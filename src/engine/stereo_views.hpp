// A stereo pair on its way to the matcher: rectified, laid on its side if the rig is stacked, and aligned.
#pragma once

#include "camera/screening.hpp"
#include "camera/warps.hpp"
#include "engine/lane.hpp"
#include "stereo/stages.hpp"

namespace parallax::engine {

/// A rig's rectification maps on the GPU.
struct RigMaps {
    RigMaps(Device& device, const StereoRig& of);

    bool serve(const StereoRig& other) const;

    StereoRig rig;
    Texture left, right;
};

/// It borrows the frames' pictures, and holds what it makes of them.
class StereoViews {
public:
    /// Without `maps` the pictures are not warped.
    StereoViews(Lane& lane, const stereo::Pair& frames, std::shared_ptr<const RigMaps> maps,
                Placement second);

    /// Before any alignment.
    const stereo::Pair& upright() const { return upright_; }
    /// With matches along its rows.
    const stereo::Pair& matched() const { return matched_; }

    void remove_drift(const camera::RowDrift& drift);
    /// Of a texture that lies as `matched` does. It lasts as long as both that and this.
    gl::TextureRef stand_up(gpu::Dispatcher& gpu, const gl::TextureRef& texture);
    /// With what the rig knows of empty pixels.
    camera::Screen screen() const;

private:
    gl::TextureRef hold(gpu::TextureLease texture) { return held_.emplace_back(std::move(texture)); }

    Lane* lane_;
    std::shared_ptr<const RigMaps> maps_;
    Placement second_;
    Size raw_size_;
    stereo::Pair upright_, matched_;
    std::vector<gpu::TextureLease> held_;
};

} // namespace parallax::engine
