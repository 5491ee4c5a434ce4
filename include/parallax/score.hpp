// Flow or disparity against ground truth. Plain values, safe on any thread; no GL context needed.
#pragma once

#include <parallax/image.hpp>

#include <array>

namespace parallax {

/// In pixels.
inline constexpr std::array bad_thresholds{0.5F, 1.0F, 2.0F, 4.0F};

/// Shares are in per cent of the scored pixels, and a pixel without an answer counts as wrong in them.
/// With no scored pixel, they are NaN.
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

/// Both flow or both disparity, of one size. `mask` is empty, or has one channel of any type that is white
/// where a pixel is scored.
PARALLAX_API Scores score(const Image& result, const Image& truth, const Image& mask = {});

/// Blue within the outlier bound and yellow to red beyond it, by factors of two. Pixels without an answer are
/// magenta, and those not scored are black.
PARALLAX_API Image error_picture(const Image& result, const Image& truth, const Image& mask = {});

} // namespace parallax
