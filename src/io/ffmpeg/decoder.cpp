// A compressed video as a clip: its frames in order, with their times, and none that is damaged.
#include "io/clip/source.hpp"
#include "io/clip/tags.hpp"
#include "io/codecs.hpp"
#include "io/ffmpeg/frame_index.hpp"
#include "io/ffmpeg/frames.hpp"

#include <cmath>

namespace parallax::io::ffmpeg {
namespace {

/// Turns timestamps into seconds from frame 0 that always rise.
class Clock {
public:
    Clock() = default;
    Clock(const Demuxer& demuxer, std::int64_t first_pts, double period)
        : tick_(av_q2d(demuxer.video().time_base)), origin_(first_pts), period_(period),
          may_jump_(demuxer.is_broadcast()) {
        const AVRational rate = demuxer.video().r_frame_rate;
        grid_ = rate.num > 0 && rate.den > 0 ? av_q2d(av_inv_q(rate)) : period;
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

    /// Of the last frame.
    double duration(std::int64_t ticks) const {
        const double start = last_.value_or(0);
        return ticks > 0 ? std::max(unrounded(start + static_cast<double>(ticks) * tick_, 2) - start, tick_)
                         : period_;
    }
    /// Before the last frame, in frames.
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

bool is_key(const AVFrame& frame) {
#if PARALLAX_FFMPEG_6_1
    return (frame.flags & AV_FRAME_FLAG_KEY) != 0;
#else
    return frame.key_frame != 0;
#endif
}

class Video : public Source {
public:
    Video(std::filesystem::path path, std::shared_ptr<ByteStream> input, ClipReader::Colour colour,
          ClipReader::Rotation rotation)
        : path_(std::move(path)), name_(input->name()), colour_(colour) {
        if (path_ == "-" || !input->file_size())
            pipe_ = std::move(input);
        open();
        if (!ahead_)
            fail_file(name_, "no frame of it can be decoded", log_.complaint().empty() ? "" : ": ",
                      log_.complaint());
        describe(rotation);
        clock_ = first_clock_ = Clock(*demuxer_, first_pts_, even_time(1));
    }

    std::optional<Frame> next(const std::stop_token& stop) override {
        while (Owned<AVFrame> decoded = ahead_ ? std::move(ahead_) : decode(stop)) {
            const double time = clock_.time_of(decoded->best_effort_timestamp);
            const std::string name = concat("frame ", position, " of ", name_);
            if (follows_lost_frames(*decoded))
                fail_short();
            if (position++ < wanted_)
                continue;
            check(*decoded, name);
            const double duration = clock_.duration(duration_of(*decoded));
            Frame frame = make_frame(name, std::move(decoded), colour_, turn_, allocator);
            frame.time = time;
            frame.duration = duration;
            return frame;
        }
        if (!stop.stop_requested())
            check_end();
        return std::nullopt;
    }

    void seek(std::size_t number) override {
        // Opening the file again for its index costs about as much as decoding these.
        constexpr std::size_t few_frames = 8;
        wanted_ = number;
        if (pipe_ && number < position)
            fail_file(name_, "a pipe cannot go back to an earlier frame");
        if (pipe_ || (number >= position && number <= position + few_frames))
            return;
        if (!index_ && first_pts_ != AV_NOPTS_VALUE)
            index_ = std::make_unique<FrameIndex>(path_, first_pts_);
        const std::optional<FrameIndex::Place> place = index_ ? index_->find(number) : std::nullopt;
        if (place ? !jump_to(*place) : number < position) {
            open();
            position = 0;
            clock_ = first_clock_;
        }
    }

private:
    /// Leaves frame 0 in `ahead_`.
    void open() {
        demuxer_ = std::make_unique<Demuxer>(path_, pipe_);
        const AVStream& stream = demuxer_->video();
        const AVCodecParameters& video = *stream.codecpar;
        if (video.width > 0 && video.height > 0)
            require_size(video.width, video.height);
        const AVCodec* const decoder = avcodec_find_decoder(video.codec_id);
        if (!decoder)
            fail_file(name_, "this FFmpeg has no decoder for ", avcodec_get_name(video.codec_id));
        const Log::Scope scope(log_);
        codec_ = own(avcodec_alloc_context3(decoder));
        int code = avcodec_parameters_to_context(codec_.get(), &video);
        log_.follow(*codec_);
        codec_->pkt_timebase = stream.time_base;
        // Decoders pad their rows.
        codec_->max_pixels = static_cast<std::int64_t>(max_pixels + 64 * static_cast<std::size_t>(max_side));
        // Otherwise most keep quiet about damage. H.264 would also refuse a video that begins in an open GOP.
        codec_->err_recognition = AV_EF_CRCCHECK | (video.codec_id == AV_CODEC_ID_H264 ? 0 : AV_EF_EXPLODE);
        constexpr std::size_t least_area_for_threads = 100'000;
        codec_->thread_count = Size{video.width, video.height}.area() < least_area_for_threads ? 1 : 0;
        if (code < 0 || (code = avcodec_open2(codec_.get(), decoder, nullptr)) < 0)
            fail_file(name_, "FFmpeg cannot decode it: ", log_.explain(code));
        restart_with(demuxer_->read_video());
        // A recording may begin with packets that refer to what went before it.
        while ((ahead_ = decode({}, true)) && is_marked(*ahead_) && !is_key(*ahead_)) {
        }
        if (ahead_) {
            first_pts_ = ahead_->best_effort_timestamp;
            if (is_marked(*ahead_))
                note_harm(AVERROR_INVALIDDATA);
        }
        if (harm_.empty() && ahead_)
            log_.clear();
    }

    void restart_with(Owned<AVPacket> packet) {
        packet_ = std::move(packet);
        is_draining_ = has_lost_last_packet_ = may_lack_packets_ = was_flagged_ = false;
        harm_.clear();
        log_.take_concealment();
        log_.clear();
    }

    void require_size(int width, int height) const try {
        checked_size(width, height);
    } catch (const Error& error) {
        fail_file(name_, error.what());
    }

    void describe(ClipReader::Rotation rotation) {
        AVFormatContext& file = demuxer_->file();
        AVStream& stream = demuxer_->video();
        require_size(ahead_->width, ahead_->height);
        size_ = {ahead_->width, ahead_->height};
        format = format_of(file, stream, *ahead_);
        if (rotation == ClipReader::Rotation::upright)
            turn_ = Turn::of(format.tags->display_matrix);
        format = turned(format, turn_);
        for (const AVRational rate : {stream.r_frame_rate, stream.avg_frame_rate})
            if (rate.num > 0 && rate.den > 0)
                format.frame_rate = {rate.num, rate.den};

        const double seconds = stream.duration > 0
                                   ? static_cast<double>(stream.duration) * av_q2d(stream.time_base)
                                   : static_cast<double>(file.duration) / AV_TIME_BASE;
        const double count =
            stream.nb_frames > 0 ? static_cast<double>(stream.nb_frames) : seconds / even_time(1);
        if (!pipe_ && count >= 1 && count < 1e12)
            frame_count = std::llround(count);

        left_out = left_out_of(file, stream, *ahead_);
        soundtrack.file = pipe_ ? "" : path_;
        if (first_pts_ != AV_NOPTS_VALUE)
            soundtrack.first_frame = static_cast<double>(first_pts_) * av_q2d(stream.time_base);
        for (const AVStream* other : demuxer_->streams())
            if (std::string description = describe_companion(*other); !description.empty())
                soundtrack.streams.push_back(std::move(description));
    }

    /// Returns false if the frame did not turn up, and the decoder is then anywhere.
    bool jump_to(const FrameIndex::Place& place) {
        if (!demuxer_->seek(place.key.dts))
            return false;
        Owned<AVPacket> packet = demuxer_->read_video();
        while (packet && packet->pts < place.key.pts)
            packet = demuxer_->read_video();
        if (!packet || packet->pts != place.key.pts)
            return false;
        {
            const Log::Scope scope(log_);
            avcodec_flush_buffers(codec_.get());
        }
        restart_with(std::move(packet));
        while ((ahead_ = decode({})) && ahead_->best_effort_timestamp < place.pts) {
        }
        // What refers to the frames before the key frame has been complained of.
        log_.clear();
        position = place.number;
        clock_ = first_clock_;
        return ahead_ && ahead_->best_effort_timestamp == place.pts && harm_.empty();
    }

    static bool is_marked(const AVFrame& frame) {
        return frame.decode_error_flags != 0 || (frame.flags & AV_FRAME_FLAG_CORRUPT) != 0;
    }

    void note_harm(int code) {
        if (harm_.empty())
            harm_ = demuxer_->fault().empty() ? log_.explain(code) : demuxer_->fault();
    }

    /// Null at the end, or once `stop` is requested.
    Owned<AVFrame> decode(const std::stop_token& stop, bool is_opening = false) {
        Owned<AVFrame> frame = own(av_frame_alloc());
        const Log::Scope scope(log_);
        for (int code = 0; (code = avcodec_receive_frame(codec_.get(), frame.get())) < 0;) {
            if (code == AVERROR(ENOMEM))
                throw std::bad_alloc();
            if (code == AVERROR_EOF || stop.stop_requested() || (code == AVERROR(EAGAIN) && is_draining_))
                return nullptr;
            if (code == AVERROR(EAGAIN))
                code = send_packet(stop);
            may_lack_packets_ |= code < 0;
            if (code < 0 && !is_opening)
                note_harm(code);
        }
        if (log_.take_concealment() || (is_marked(*frame) && !is_opening))
            note_harm(AVERROR_INVALIDDATA);
        return frame;
    }

    /// A packet is sent only once the next is known, since the last may be cut short without a sign of its
    /// own.
    int send_packet(const std::stop_token& stop) {
        const auto has = [](const Owned<AVPacket>& any, int flag) { return any && (any->flags & flag) != 0; };
        const bool was_whole = demuxer_->fault().empty();
        Owned<AVPacket> packet = std::move(packet_);
        if (packet)
            packet_ = demuxer_->read_video(stop);
        const bool is_flagged = has(packet, AV_PKT_FLAG_CORRUPT);
        if (packet && !packet_ && (is_flagged || demuxer_->ends_abruptly())) {
            has_lost_last_packet_ = true;
            packet.reset();
        }
        may_lack_packets_ |= is_flagged || has_lost_last_packet_;
        // Where two transport streams were joined, a whole packet shortly before the second's key frame is
        // flagged.
        const bool follows_loss = std::exchange(was_flagged_, is_flagged && !has(packet_, AV_PKT_FLAG_KEY)) &&
                                  !has(packet_, AV_PKT_FLAG_KEY);
        // Damage that breaks the container begins within the packet before.
        if (follows_loss || (packet_ && was_whole && !demuxer_->fault().empty()))
            note_harm(AVERROR_INVALIDDATA);
        // An empty packet would end the stream.
        if (packet && packet->size == 0)
            return 0;
        is_draining_ = !packet;
        last_dts_ = packet ? packet->dts : last_dts_;
        return avcodec_send_packet(codec_.get(), packet.get());
    }

    /// Frames that are decoded out of order may outlive those that were to be shown before them.
    bool follows_lost_frames(const AVFrame& frame) {
        constexpr double longest_group = 8.5;
        if (clock_.last_gap() < 1.5)
            return false;
        // A broadcast that is cut between two packets shows it only so: an even rate, with a gap at the very
        // end.
        const bool is_first_gap = !std::exchange(has_gaps_, true);
        return may_lack_packets_ || !demuxer_->fault().empty() ||
               (demuxer_->is_broadcast() && is_first_gap && is_draining_ &&
                frame.best_effort_timestamp > last_dts_ && clock_.last_gap() < longest_group);
    }

    void check(const AVFrame& frame, const std::string& name) {
        if (!harm_.empty())
            fail_file(name, "the video is damaged or truncated at this frame, or close to it: ", harm_);
        if (const Size size{frame.width, frame.height}; size != size_)
            fail_file(name, "the size changes here, from ", size_, " to ", size,
                      "; cut the video in two, or scale it");
        if (is_interlaced(frame))
            refuse_interlaced(position == 1 ? name_ : name);
        if (damage.empty() && !log_.complaint().empty())
            damage = concat(name_, " may be damaged at or soon after frame ", position - 1, ": ",
                            log_.complaint());
    }

    void check_end() {
        const std::string fault = demuxer_->fault();
        // The count alone, being an estimate, proves nothing.
        if (!harm_.empty() || has_lost_last_packet_ ||
            (!fault.empty() && position < frame_count.value_or(position + 1)))
            fail_short();
        frame_count = position;
        if (damage.empty() && !fault.empty())
            damage = concat(name_, " is damaged, though no frame seems to be missing: ", fault);
    }

    [[noreturn]] void fail_short() const {
        const std::string cause = harm_.empty() ? demuxer_->fault() : harm_;
        fail_file(name_, "it is truncated or damaged: the last frame read is ",
                  std::max<std::size_t>(position, 1) - 1,
                  frame_count > position ? concat(", of about ", frame_count.value_or(0), " frames") : "",
                  cause.empty() ? "" : ": ", cause);
    }

    std::filesystem::path path_;
    std::string name_;
    ClipReader::Colour colour_;
    std::shared_ptr<ByteStream> pipe_;
    Size size_;
    Turn turn_;
    std::int64_t first_pts_ = AV_NOPTS_VALUE;
    Clock first_clock_, clock_;

    Log log_;
    std::unique_ptr<Demuxer> demuxer_;
    std::unique_ptr<FrameIndex> index_;
    Owned<AVCodecContext> codec_;
    /// The next to be sent, and the next to be given.
    Owned<AVPacket> packet_;
    Owned<AVFrame> ahead_;
    /// Frames before this one are passed over.
    std::size_t wanted_ = 0;
    std::int64_t last_dts_ = 0;
    bool is_draining_ = false;
    bool has_gaps_ = false;
    bool has_lost_last_packet_ = false;
    bool may_lack_packets_ = false;
    bool was_flagged_ = false;
    /// Why the frames from here on cannot be trusted; empty if they can.
    std::string harm_;
};

} // namespace
} // namespace parallax::io::ffmpeg

std::unique_ptr<parallax::io::Source> parallax::io::open_with_ffmpeg(const std::filesystem::path& path,
                                                                     std::shared_ptr<ByteStream> input,
                                                                     ClipReader::Colour colour,
                                                                     ClipReader::Rotation rotation) {
    return std::make_unique<ffmpeg::Video>(path, std::move(input), colour, rotation);
}
