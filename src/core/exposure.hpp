// Finding out what values are black and white in a pair of pictures, from a sample of each.
#pragma once

#include "core/value_band.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace parallax {

/// Works by rank, so that a hot pixel or the sun does not decide it.
class Exposure {
public:
    /// The distance between the samples to look at, which shares no factor with any channel count.
    static std::size_t step_for(std::size_t samples) { return 6 * (samples / 200'000) + 1; }

    /// `nominal_white` is the sample type's: 255, 65535, or 1 for floats.
    Exposure(std::vector<float> samples, float nominal_white)
        : samples_(std::move(samples)), nominal_white_(nominal_white) {
        std::erase_if(samples_, [](float sample) { return !is_known(sample); });
        white_ = samples_.empty() ? nominal_white : narrowest_white();
        band_ = {samples_, nominal_white == 1};
    }

    /// The two usually come from one camera, and then need one white even if only one has a bright spot. They
    /// get one each if that makes their brightness agree clearly better, as for 12 bits beside 8 or 16.
    friend std::pair<float, float> choose_whites(const Exposure& a, const Exposure& b) {
        constexpr double clearly_better = 1.5;
        const float wider = std::max(a.white_, b.white_);
        const std::pair own{a.white_, b.white_};
        const std::pair alike = a.nominal_white_ == b.nominal_white_
                                    ? std::pair(wider, wider)
                                    : std::pair(a.nominal_white_, b.nominal_white_);
        if (own == alike)
            return own;
        const double ratio = a.mean() / b.mean();
        const auto mismatch = [&](std::pair<float, float> whites) {
            return std::abs(std::log(ratio * whites.second / whites.first));
        };
        return mismatch(own) + std::log(clearly_better) < mismatch(alike) ? own : alike;
    }

    /// From 0 to those whites, unless the samples fit no such range. Then it is the band that they lie in.
    friend std::pair<ValueRange, ValueRange> choose_ranges(const Exposure& a, const Exposure& b) {
        const auto [a_white, b_white] = choose_whites(a, b);
        if (a_white != b_white || a.nominal_white_ != b.nominal_white_)
            return {a.band_.range_within(a_white), b.band_.range_within(b_white)};
        const ValueRange both = merged(a.band_, b.band_).range_within(a_white);
        return {both, both};
    }

    /// By more than a few outliers.
    bool exceeds(float level) const { return count_above(level) > outliers(); }

private:
    std::size_t outliers() const { return samples_.size() / 1000; }

    std::size_t count_above(float level) const {
        return std::ranges::count_if(samples_, [level](float sample) { return sample > level; });
    }

    /// The top of the narrowest usual range that holds the samples: 8, 10, 12, 14 or 16 bits, or 0 to 1.
    float narrowest_white() const {
        // A float picture's highlights may lie far above white, but not a quarter of it.
        constexpr float highlight = 4;
        if (nominal_white_ == 1 && count_above(highlight) <= (samples_.size() + 2) / 4)
            return 1;
        float white = 255;
        while (white < 65535 && exceeds(white))
            white = 4 * white + 3;
        return white;
    }

    double mean() const {
        if (samples_.empty())
            return 0;
        std::vector<float> ranked = samples_;
        const auto peak = ranked.end() - 1 - static_cast<std::ptrdiff_t>(outliers());
        std::ranges::nth_element(ranked, peak);
        double sum = 0;
        for (const float sample : samples_)
            sum += std::min(sample, *peak);
        return sum / static_cast<double>(samples_.size());
    }

    std::vector<float> samples_;
    float nominal_white_;
    float white_;
    ValueBand band_;
};

} // namespace parallax
