#include "io/ffmpeg/damage.hpp"

#include "io/ffmpeg/frames.hpp"

namespace parallax::io::ffmpeg {

DamageWatch::DamageWatch(const Demuxer& demuxer, Log& log)
    : demuxer_(demuxer), log_(log), container_was_whole_(demuxer.fault().empty()) {
    log_.take_concealment();
    log_.clear();
}

bool DamageWatch::admit(const AVPacket& packet, const AVPacket* next) {
    const bool is_flagged = (packet.flags & AV_PKT_FLAG_CORRUPT) != 0;
    has_ended_ = !next;
    has_lost_last_packet_ = !next && (is_flagged || demuxer_.ends_abruptly());
    may_lack_packets_ |= is_flagged || has_lost_last_packet_;
    // Where two transport streams were joined, a whole packet shortly before the second's key frame is
    // flagged.
    const bool precedes_key = next && (next->flags & AV_PKT_FLAG_KEY) != 0;
    const bool follows_loss = std::exchange(was_flagged_, is_flagged && !precedes_key) && !precedes_key;
    // Damage that breaks the container begins within the packet before.
    const bool breaks_container =
        std::exchange(container_was_whole_, demuxer_.fault().empty()) && !container_was_whole_;
    if (follows_loss || (breaks_container && next))
        note_harm(AVERROR_INVALIDDATA);
    if (!has_lost_last_packet_)
        last_dts_ = packet.dts;
    return !has_lost_last_packet_;
}

void DamageWatch::note_error(int code) {
    may_lack_packets_ = true;
    // A recording may begin with packets that refer to what went before it.
    if (has_begun_)
        note_harm(code);
}

bool DamageWatch::admit(const AVFrame& frame) {
    const bool is_marked = frame.decode_error_flags != 0 || (frame.flags & AV_FRAME_FLAG_CORRUPT) != 0;
    if (is_marked && !has_begun_ && !is_key(frame))
        return false;
    if (log_.take_concealment() || is_marked)
        note_harm(AVERROR_INVALIDDATA);
    if (!std::exchange(has_begun_, true))
        log_.clear();
    return true;
}

bool DamageWatch::follows_lost_frames(const AVFrame& frame, double gap) {
    constexpr double least_gap = 1.5;
    constexpr double longest_run_of_b_frames = 8;
    if (gap < least_gap)
        return false;
    // A broadcast that is cut between two packets shows it only so: an even rate, with a gap at the very end.
    const bool is_first_gap = !std::exchange(has_gaps_, true);
    return may_lack_packets_ || !demuxer_.fault().empty() ||
           (demuxer_.is_broadcast() && is_first_gap && has_ended_ &&
            frame.best_effort_timestamp > last_dts_ && gap < longest_run_of_b_frames + least_gap);
}

bool DamageWatch::ends_early(bool is_short) const {
    // The count alone, being an estimate, proves nothing.
    return !harm_.empty() || has_lost_last_packet_ || (is_short && !demuxer_.fault().empty());
}

void DamageWatch::note_harm(int code) {
    if (harm_.empty())
        harm_ = demuxer_.fault().empty() ? log_.explain(code) : demuxer_.fault();
}

} // namespace parallax::io::ffmpeg
