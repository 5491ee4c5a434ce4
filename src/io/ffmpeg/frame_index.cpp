#include "io/ffmpeg/frame_index.hpp"

#include "io/ffmpeg/clock.hpp"

#include <algorithm>
#include <array>

namespace parallax::io::ffmpeg {
namespace {

// No codec decodes a frame after more of those that are shown later.
constexpr std::size_t longest_reordering = 16;

/// VP8 and MPEG-4, for two, have packets that show nothing.
bool has_a_frame_in_each_packet(const AVCodecParameters& video) {
    constexpr std::array codecs{AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_VP9,
                                AV_CODEC_ID_AV1,  AV_CODEC_ID_FFV1, AV_CODEC_ID_MPEG2VIDEO};
    const AVCodecDescriptor* const codec = avcodec_descriptor_get(video.codec_id);
    return std::ranges::count(codecs, video.codec_id) > 0 ||
           (codec && (codec->props & AV_CODEC_PROP_INTRA_ONLY) != 0);
}

} // namespace

FrameIndex::FrameIndex(const std::filesystem::path& path, std::int64_t first_pts)
    : demuxer_(path), first_pts_(first_pts),
      is_reliable_(has_a_frame_in_each_packet(*demuxer_.video().codecpar)) {
    for (AVStream* stream : demuxer_.streams())
        if (stream != &demuxer_.video())
            stream->discard = AVDISCARD_ALL;
}

void FrameIndex::add(const AVPacket& packet) {
    is_reliable_ = packet.pts != AV_NOPTS_VALUE;
    if (!is_reliable_ || (packet.flags & AV_PKT_FLAG_DISCARD) != 0)
        return;
    has_delays_ |= packet.pts != packet.dts;
    if (packet.pts < first_pts_) {
        is_reliable_ = times_.size() <= longest_reordering;
        return;
    }
    const auto later = std::ranges::lower_bound(times_, packet.pts);
    const bool is_new = later == times_.end() || *later != packet.pts;
    const double gap =
        times_.empty() ? 0
                       : static_cast<double>(packet.pts - times_.back()) * av_q2d(demuxer_.video().time_base);
    is_reliable_ = is_new && static_cast<std::size_t>(times_.end() - later) <= longest_reordering &&
                   !(demuxer_.is_broadcast() && gap > longest_gap_seconds);
    if ((packet.flags & AV_PKT_FLAG_KEY) != 0 && later == times_.end())
        keys_.push_back({packet.pts, packet.dts == AV_NOPTS_VALUE ? packet.pts : packet.dts});
    times_.insert(later, packet.pts);
}

std::optional<FrameIndex::Place> FrameIndex::find(std::size_t number) {
    while (is_reliable_ && !is_complete_ && times_.size() <= number + longest_reordering) {
        const Owned<AVPacket> packet = demuxer_.read_video();
        is_complete_ = !packet;
        if (packet)
            add(*packet);
    }
    // Some files time their packets in the order of decoding, though the codec reorders them.
    const bool hides_order = demuxer_.video().codecpar->video_delay > 0 && !has_delays_;
    if (!is_reliable_ || hides_order || times_.empty() || times_.front() != first_pts_ ||
        !demuxer_.fault().empty())
        return std::nullopt;
    number = std::min(number, times_.size() - 1);
    const auto after = std::ranges::upper_bound(keys_, times_[number], {}, &Key::pts);
    if (after == keys_.begin())
        return std::nullopt;
    return Place{number, times_[number], after[-1]};
}

} // namespace parallax::io::ffmpeg
