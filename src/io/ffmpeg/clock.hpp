// From a video's timestamps to seconds since frame 0, which always rise.
#pragma once

#include "io/ffmpeg/demuxer.hpp"

#include <cmath>

namespace parallax::io::ffmpeg {

/// In a broadcast, a longer gap between frames is a jump of its clock.
inline constexpr double longest_gap_seconds = 10;

/// The rate that the video was shot at. A camera that drops frames makes the mean lower.
inline AVRational nominal_rate(const AVStream& stream) {
    const double base = stream.r_frame_rate.den > 0 ? av_q2d(stream.r_frame_rate) : 0;
    const double mean = stream.avg_frame_rate.den > 0 ? av_q2d(stream.avg_frame_rate) : 0;
    if (mean <= 0)
        return base > 0 ? stream.r_frame_rate : AVRational{25, 1};
    // FFmpeg's base rate is the lowest that fits every timestamp. That may count fields, or fit only jitter.
    constexpr double highest_usual_rate = 61;
    const bool counts_fields = std::abs(base / mean - 2) < 0.01;
    if (base > 0.99 * mean && (base < 1.25 * mean || (base < highest_usual_rate && !counts_fields)))
        return stream.r_frame_rate;
    return stream.avg_frame_rate;
}

class Clock {
public:
    Clock() = default;
    Clock(const Demuxer& demuxer, std::int64_t first_pts)
        : tick_(av_q2d(demuxer.video().time_base)), origin_(first_pts),
          period_(av_q2d(av_inv_q(nominal_rate(demuxer.video())))), may_jump_(demuxer.is_broadcast()) {
        const AVRational rate = demuxer.video().r_frame_rate;
        grid_ = rate.num > 0 && rate.den > 0 ? av_q2d(av_inv_q(rate)) : period_;
    }

    /// A timestamp that is missing, or that jumps, gives the time that the rate implies.
    double time_of(std::int64_t pts) {
        const double expected = last_ ? *last_ + period_ : 0;
        double time = expected;
        if (pts != AV_NOPTS_VALUE) {
            if (origin_ == AV_NOPTS_VALUE)
                std::tie(origin_, offset_) = std::pair(pts, expected);
            time = unrounded(offset_ + (static_cast<double>(pts) - static_cast<double>(origin_)) * tick_);
            const double gap = last_ ? time - *last_ : period_;
            if (may_jump_ ? gap <= 0 || gap > longest_gap_seconds : gap < -longest_gap_seconds)
                std::tie(origin_, offset_, time) = std::tuple(pts, expected, expected);
            else if (gap <= 0)
                time = *last_ + period_ / 2;
        }
        last_gap_ = last_ ? (time - *last_) / period_ : 1;
        last_ = time;
        return time;
    }

    /// How long the frame that was timed last is shown, given the ticks that it states.
    double duration(std::int64_t ticks) const {
        const double start = last_.value_or(0);
        return ticks > 0 ? std::max(unrounded(start + static_cast<double>(ticks) * tick_, 2) - start, tick_)
                         : period_;
    }
    /// The time between the two frames that were timed last, in frames of the nominal rate.
    double last_gap() const { return last_gap_; }

private:
    /// Matroska counts in milliseconds, which would make 24 frames a second uneven.
    double unrounded(double time, int roundings = 1) const {
        const double on_grid = std::round(time / grid_) * grid_;
        const double most_error = roundings * tick_;
        return 4 * most_error < grid_ && std::abs(time - on_grid) < most_error ? on_grid : time;
    }

    double tick_ = 1;
    std::int64_t origin_ = AV_NOPTS_VALUE;
    double period_ = 1;
    bool may_jump_ = false;
    double grid_ = 1;
    double offset_ = 0;
    std::optional<double> last_;
    double last_gap_ = 1;
};

} // namespace parallax::io::ffmpeg
