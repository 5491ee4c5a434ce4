// From the pictures that two cameras took to a rectified pair on the GPU.
#pragma once

#include "cli/files.hpp"
#include "cli/frame_texture.hpp"

#include <parallax/calibration.hpp>

#include <array>

namespace parallax::tools {

/// --side-by-side, --calibration and what qualifies it.
FlagGroup camera_flags();
/// L and R, or with --side-by-side L alone.
std::vector<std::string> view_sources(const Arguments& arguments);
/// With matched levels.
std::pair<Image, Image> read_views(const Arguments& arguments);

/// What the options and a first pair say of the cameras. Needs no GPU.
struct Cameras {
    Cameras(const Arguments& arguments, const Image& left, const Image& right);

    std::optional<io::Calibration> calibration;
    /// Of the pair as it was given.
    RowAlignment alignment;
};

class RectifiedViews {
public:
    /// Decides from this pair whether to warp, and warns if rows do not line up even so.
    RectifiedViews(const Arguments& arguments, Device& device, const Cameras& cameras, const Image& left,
                   const Image& right);

    /// Replaces the pair that is held.
    void load(const Image& left, const Image& right);

    Size size() const { return size_; }
    bool is_warped() const { return !rectifiers_.empty(); }
    /// 0 is left and 1 right.
    TextureView view(int side) const { return (is_warped() ? warped_ : given_).at(side).view(); }
    /// Of the first pair, as it is matched.
    const RowAlignment& alignment() const { return alignment_; }

private:
    Device& device_;
    std::vector<Rectifier> rectifiers_;
    std::array<FrameTexture, 2> given_, warped_;
    bool calibrated_;
    Size given_size_, size_;
    RowAlignment alignment_;
};

} // namespace parallax::tools
