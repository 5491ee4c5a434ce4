// Whether a video's frames can be trusted. No one sign is given by every container, codec and release.
#pragma once

#include "io/ffmpeg/demuxer.hpp"

namespace parallax::io::ffmpeg {

/// Sees every packet, error and frame from a place where decoding starts.
class DamageWatch {
public:
    /// The log is the decoder's. Both must outlive this.
    DamageWatch(const Demuxer& demuxer, Log& log);

    /// Returns whether the packet may be decoded. `next` has just been read, and is null at the end.
    bool admit(const AVPacket& packet, const AVPacket* next);
    void note_error(int code);
    /// Returns false for a frame before the first whole one, which is to be dropped.
    bool admit(const AVFrame& frame);

    /// Whether frames that were to be shown before this one are lost. `gap` is the time since the last, in
    /// frames.
    bool follows_lost_frames(const AVFrame& frame, double gap);
    /// Once there are no more frames: whether there should have been. `is_short` is by the stated count.
    bool ends_early(bool is_short) const;

    /// Why the frames from here on cannot be trusted; empty if they can.
    const std::string& harm() const { return harm_; }

private:
    void note_harm(int code);

    const Demuxer& demuxer_;
    Log& log_;
    std::string harm_;
    std::int64_t last_dts_ = 0;
    bool has_begun_ = false;
    bool has_ended_ = false;
    bool has_gaps_ = false;
    bool has_lost_last_packet_ = false;
    bool may_lack_packets_ = false;
    bool container_was_whole_;
    bool was_flagged_ = false;
};

} // namespace parallax::io::ffmpeg
