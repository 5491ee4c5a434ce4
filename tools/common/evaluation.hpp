// Flow or disparity against ground truth.
#pragma once

#include <parallax/image.hpp>

#include <array>

namespace parallax::tools {

inline constexpr std::array bad_thresholds{0.5f, 1.0f, 2.0f, 4.0f};

/// Shares are in per cent of the scored pixels, and a pixel without an answer counts as wrong in them.
struct Scores {
    /// Those with ground truth, and white in the mask.
    std::size_t pixels = 0;
    /// The share that have an answer.
    double density = 0;
    /// In pixels, over those with an answer; NaN if there are none.
    double mean_error = 0;
    /// Wrong by more than 3 px and 5 %: KITTI's Fl or D1.
    double outliers = 0;
    /// Wrong by more than each of `bad_thresholds`.
    std::array<double, bad_thresholds.size()> bad{};
};

/// Float images of one size. `mask` is empty, or has one channel that is 1 where a pixel is scored.
Scores score(const Image& result, const Image& truth, const Image& mask);

/// Blue within the outlier bound and yellow to red beyond it, by factors of two. Pixels without an answer are
/// magenta, and those not scored are black.
Image error_picture(const Image& result, const Image& truth, const Image& mask);

} // namespace parallax::tools
