// The value range of pictures that fit no usual one: negative, tiny, or in a narrow band.
#pragma once

#include <parallax/frame.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

namespace parallax {

/// Where a picture's samples lie, by rank.
class ValueBand {
public:
    ValueBand() = default;

    /// The samples must be finite. Floats may have highlights far above the rest, and are not clipped.
    ValueBand(std::span<const float> samples, bool floats) : floats_(floats) {
        if (samples.empty())
            return;
        // The step shares no factor with any channel count.
        std::vector<float> ranked;
        for (std::size_t i = 0; i < samples.size(); i += 6 * (samples.size() / 12'000) + 1)
            ranked.push_back(samples[i]);
        drop_missing(ranked);
        auto end = ranked.end();
        const auto next_lower = [&](double share) {
            const auto nth = ranked.begin() + std::lround(share * static_cast<double>(ranked.size() - 1));
            std::nth_element(ranked.begin(), nth, end);
            end = nth + 1;
            return *nth;
        };
        high_ = next_lower(0.999);
        shoulder_ = next_lower(0.98);
        quartile_ = next_lower(0.75);
        low_ = next_lower(0.001);
    }

    /// Of two pictures that are to share a range.
    friend ValueBand merged(ValueBand a, const ValueBand& b) {
        a.low_ = std::min(a.low_, b.low_);
        a.quartile_ = std::max(a.quartile_, b.quartile_);
        a.shoulder_ = std::max(a.shoulder_, b.shoulder_);
        a.high_ = std::max(a.high_, b.high_);
        return a;
    }

    /// From 0 to `white` if the samples fill a good part of that, and otherwise their own band.
    ValueRange range_within(float white) const {
        const float span = high_ - low_;
        // With little but a background below white, what lies far above it is the picture, and no highlight.
        const bool is_too_bright = quartile_ > white || (high_ > 4 * white && quartile_ - low_ < white / 16);
        const bool is_usual = low_ > -white / 8 && span >= white / 5 && !is_too_bright;
        // A band that single precision cannot resolve is blank.
        if (is_usual || !(span > 1e-6F * std::abs(high_) && span > 1e-30F && span < 1e30F))
            return {0, white};

        const float body = shoulder_ - low_;
        const float top = floats_ && body > span / 256 ? std::min(high_, low_ + 4 * body) : high_;
        // Round ends stay the same from frame to frame, and leave a little room for the extremes.
        const float step = std::exp2(std::floor(std::log2((top - low_) / 8)));
        return {step * std::floor(low_ / step), step * (std::floor(top / step) + 1)};
    }

private:
    /// Dead pixels, the border of a warp and "no data" have one value, of 0 or less, far below all the
    /// others.
    static void drop_missing(std::vector<float>& samples) {
        const auto [lowest, highest] = std::ranges::minmax(samples);
        float next = highest;
        for (const float sample : samples)
            next = sample > lowest ? std::min(next, sample) : next;
        if (lowest <= 0 && next < highest && next - lowest > 4 * (highest - next))
            std::erase(samples, lowest);
    }

    bool floats_ = false;
    float low_ = 0, quartile_ = 0, shoulder_ = 0, high_ = 0;
};

} // namespace parallax
