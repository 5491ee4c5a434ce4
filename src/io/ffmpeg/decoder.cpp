// A compressed video as a clip: its frames in order, with their times, and none that is damaged.
#include "io/clip/source.hpp"
#include "io/clip/tags.hpp"
#include "io/codecs.hpp"
#include "io/ffmpeg/clock.hpp"
#include "io/ffmpeg/damage.hpp"
#include "io/ffmpeg/frame_index.hpp"
#include "io/ffmpeg/frames.hpp"

#include <cmath>

namespace parallax::io::ffmpeg {
namespace {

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
    }

    std::optional<Frame> next(const std::stop_token& stop) override {
        while (Owned<AVFrame> decoded = take_frame(stop)) {
            const double time = clock_.time_of(decoded->best_effort_timestamp);
            const std::string name = concat("frame ", position, " of ", name_);
            if (watch_->follows_lost_frames(*decoded, clock_.last_gap()))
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
        if (place ? !jump_to(*place) : number < position)
            open();
    }

private:
    /// Starts at frame 0, and leaves that in `ahead_`.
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
        start_with(demuxer_->read_video());
        if ((ahead_ = decode({})))
            first_pts_ = ahead_->best_effort_timestamp;
        clock_ = Clock(*demuxer_, first_pts_);
        position = 0;
        has_jumped_ = false;
    }

    void start_with(Owned<AVPacket> packet) {
        packet_ = std::move(packet);
        is_draining_ = false;
        watch_ = std::make_unique<DamageWatch>(*demuxer_, log_);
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
        const AVRational rate = nominal_rate(stream);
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
        soundtrack.tags = descriptive_tags(file);
        soundtrack.timecode = timecode_of(*demuxer_);
        soundtrack.timecode_rate = 1 / even_time(1);
        if (!soundtrack.timecode.empty())
            soundtrack.streams.emplace_back("the timecode");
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
        start_with(std::move(packet));
        while ((ahead_ = decode({})) && ahead_->best_effort_timestamp < place.pts) {
        }
        // What refers to the frames before the key frame has been complained of.
        log_.clear();
        position = place.number;
        clock_ = Clock(*demuxer_, first_pts_);
        has_jumped_ = true;
        return ahead_ && ahead_->best_effort_timestamp == place.pts && watch_->harm().empty();
    }

    /// The frame at `position`. A decoder that starts within an open GOP may drop one later on, so after a
    /// jump each is checked against the index, and a difference makes it start from frame 0 after all.
    Owned<AVFrame> take_frame(const std::stop_token& stop) {
        Owned<AVFrame> frame = ahead_ ? std::move(ahead_) : decode(stop);
        if (!has_jumped_ || stop.stop_requested() || !watch_->harm().empty())
            return frame;
        const std::optional<FrameIndex::Place> place = index_->find(position);
        if (!place ||
            (place->number < position ? !frame : frame && frame->best_effort_timestamp == place->pts))
            return frame;
        wanted_ = std::max(wanted_, position);
        open();
        return std::move(ahead_);
    }

    /// Null at the end, or once `stop` is requested.
    Owned<AVFrame> decode(const std::stop_token& stop) {
        Owned<AVFrame> frame = own(av_frame_alloc());
        const Log::Scope scope(log_);
        for (;;) {
            int code = avcodec_receive_frame(codec_.get(), frame.get());
            if (code >= 0 && watch_->admit(*frame))
                return frame;
            if (code == AVERROR(ENOMEM))
                throw std::bad_alloc();
            if (code == AVERROR_EOF || stop.stop_requested() || (code == AVERROR(EAGAIN) && is_draining_))
                return nullptr;
            if (code == AVERROR(EAGAIN))
                code = send_packet(stop);
            if (code < 0)
                watch_->note_error(code);
        }
    }

    /// A packet is sent only once the next is known, since the last may be cut short without a sign of its
    /// own.
    int send_packet(const std::stop_token& stop) {
        Owned<AVPacket> packet = std::move(packet_);
        if (packet) {
            packet_ = demuxer_->read_video(stop);
            // An empty packet would end the stream.
            if (!watch_->admit(*packet, packet_.get()) || packet->size == 0)
                return 0;
        }
        is_draining_ = !packet;
        return avcodec_send_packet(codec_.get(), packet.get());
    }

    void check(const AVFrame& frame, const std::string& name) {
        if (!watch_->harm().empty())
            fail_file(name,
                      "the video is damaged or truncated at this frame, or close to it: ", watch_->harm());
        if (const Size size{frame.width, frame.height}; size != size_)
            fail_file(name, "its size is ", size, ", but the video begins at ", size_,
                      "; cut the video in two, or scale it");
        if (is_interlaced(frame))
            refuse_interlaced(position == 1 ? name_ : name);
        if (damage.empty() && !log_.complaint().empty())
            damage = concat(name_, " may be damaged at or soon after frame ", position - 1, ": ",
                            log_.complaint());
    }

    void check_end() {
        const std::string fault = demuxer_->fault();
        if (watch_->ends_early(position < frame_count.value_or(position + 1)))
            fail_short();
        frame_count = position;
        if (damage.empty() && !fault.empty())
            damage = concat(name_, " is damaged, though no frame seems to be missing: ", fault);
    }

    [[noreturn]] void fail_short() const {
        const std::string cause = watch_->harm().empty() ? demuxer_->fault() : watch_->harm();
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
    Clock clock_;

    Log log_;
    std::unique_ptr<Demuxer> demuxer_;
    std::unique_ptr<FrameIndex> index_;
    std::unique_ptr<DamageWatch> watch_;
    Owned<AVCodecContext> codec_;
    /// The next to be sent, and the next to be given.
    Owned<AVPacket> packet_;
    Owned<AVFrame> ahead_;
    /// Frames before this one are passed over.
    std::size_t wanted_ = 0;
    bool is_draining_ = false;
    bool has_jumped_ = false;
};

} // namespace
} // namespace parallax::io::ffmpeg

std::unique_ptr<parallax::io::Source> parallax::io::open_with_ffmpeg(const std::filesystem::path& path,
                                                                     std::shared_ptr<ByteStream> input,
                                                                     ClipReader::Colour colour,
                                                                     ClipReader::Rotation rotation) {
    return std::make_unique<ffmpeg::Video>(path, std::move(input), colour, rotation);
}
