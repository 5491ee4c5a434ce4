#include "io/ffmpeg/muxer.hpp"

#include "core/arithmetic.hpp"
#include "io/clip/names.hpp"

#include <charconv>
#include <cmath>
#include <iomanip>

namespace parallax::io::ffmpeg {
namespace {

Owned<AVFormatContext> make_container(const std::filesystem::path& path) {
    AVFormatContext* context = nullptr;
    avformat_alloc_output_context2(&context, nullptr, std::string(container_of(path)).c_str(), nullptr);
    if (!context)
        fail_file(path, "this FFmpeg cannot write ", container_of(path));
    // Otherwise Matroska gets random identifiers, and no two runs give the same bytes.
    context->flags |= AVFMT_FLAG_BITEXACT;
    return Owned<AVFormatContext>(context);
}

AVStream& copy_stream(AVFormatContext& container, const AVStream& source) {
    AVStream& copy = *allocated(avformat_new_stream(&container, nullptr));
    if (avcodec_parameters_copy(copy.codecpar, source.codecpar) < 0 ||
        av_dict_copy(&copy.metadata, source.metadata, 0) < 0)
        throw std::bad_alloc();
    // Each container has its own tags for codecs.
    copy.codecpar->codec_tag = 0;
    copy.time_base = source.time_base;
    copy.disposition = source.disposition;
    return copy;
}

/// Containers do not all say which codecs they take, so this has one write a header.
bool can_hold(const std::filesystem::path& path, const AVStream& stream) {
    Log log;
    const Log::Scope scope(log);
    const Owned<AVIOContext> nowhere = custom_bytes(
        nullptr, nullptr, [](void*, WrittenBytes, int count) { return count; },
        [](void*, std::int64_t offset, int) { return offset; });
    const Owned<AVFormatContext> trial = make_container(path);
    trial->pb = nowhere.get();
    const AVCodecParameters& copy = *copy_stream(*trial, stream).codecpar;
    if (avformat_write_header(trial.get(), nullptr) < 0)
        return false;
    av_write_trailer(trial.get());
    // AVI writes a video for which it has no tag, and nothing can read it.
    return container_of(path) != "avi" || copy.codec_type != AVMEDIA_TYPE_VIDEO || copy.codec_tag != 0 ||
           copy.codec_id == AV_CODEC_ID_RAWVIDEO;
}

/// The same moment in frames of another rate. Only NTSC's rates may drop frame numbers, which a semicolon
/// says.
std::string timecode_at(const std::string& timecode, double from_rate, AVRational rate) {
    const std::size_t last = timecode.find_last_of(":;.");
    int frames = 0;
    std::from_chars(timecode.data() + last + 1, timecode.data() + timecode.size(), frames);
    const bool drops =
        last != std::string::npos && timecode[last] != ':' && rate.den == 1001 && rate.num % 30'000 == 0;
    return concat(timecode.substr(0, last), drops ? ';' : ':', std::setfill('0'), std::setw(2),
                  static_cast<int>(frames * std::round(av_q2d(rate)) / std::max(std::round(from_rate), 1.0)));
}

double seconds_of(std::int64_t ticks, const AVStream& stream) {
    return static_cast<double>(ticks) * av_q2d(stream.time_base);
}

std::int64_t ticks_of(double seconds, const AVStream& stream) {
    return std::llround(seconds / av_q2d(stream.time_base));
}

} // namespace

Muxer::Muxer(std::filesystem::path path, OutputFile& file) : path_(std::move(path)), file_(file) {
    load_libraries(path_.string());
    const Log::Scope scope(log_);
    const bool can_seek = file.file().seek(0, SEEK_CUR) >= 0;
    bytes_ = custom_bytes(this, nullptr, write_bytes, can_seek ? seek_bytes : nullptr);
    context_ = make_container(path_);
    context_->pb = bytes_.get();
}

int Muxer::write_bytes(void* self, WrittenBytes bytes, int count) try {
    static_cast<Muxer*>(self)->file_.write(
        {reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(count)});
    return count;
} catch (...) {
    static_cast<Muxer*>(self)->failure_ = std::current_exception();
    return AVERROR(EIO);
}

std::int64_t Muxer::seek_bytes(void* self, std::int64_t offset, int whence) try {
    const os::File& file = static_cast<Muxer*>(self)->file_.file();
    return whence == AVSEEK_SIZE ? static_cast<std::int64_t>(file.size().value_or(0))
                                 : file.seek(offset, whence);
} catch (const std::system_error&) {
    return AVERROR(EIO);
}

void Muxer::require(int code) const {
    // Some containers go on as if a write had succeeded.
    if (failure_)
        std::rethrow_exception(failure_);
    if (code < 0)
        fail_file(path_, "FFmpeg cannot write it: ", log_.explain(code));
}

void Muxer::add_video(const AVCodecContext& codec, const VideoTags& tags) {
    const Log::Scope scope(log_);
    AVStream& stream = *allocated(avformat_new_stream(context_.get(), nullptr));
    require(avcodec_parameters_from_context(stream.codecpar, &codec));
    stream.avg_frame_rate = codec.framerate;
    stream.sample_aspect_ratio = codec.sample_aspect_ratio;
    // A whole number of ticks to a frame, and enough of them for frames that are unevenly spaced.
    constexpr int least_ticks_a_second = 10'000;
    stream.time_base =
        holds_times() ? AVRational{1, round_up(least_ticks_a_second, codec.framerate.num)} : codec.time_base;
    if (!can_hold(path_, stream))
        fail_file(path_, "this container cannot hold ", avcodec_get_name(codec.codec_id),
                  "; .mkv holds any codec, and .mov ProRes");
    // Apple's players take HEVC under no other tag.
    if (codec.codec_id == AV_CODEC_ID_HEVC && VideoWriter::holds_rotation(path_))
        stream.codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
    add_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, tags.display_matrix);
    add_side_data(stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, tags.mastering_display);
    add_side_data(stream, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, tags.light_level);
}

std::vector<std::string> Muxer::add_companions(const Soundtrack& soundtrack, double first_time) {
    std::vector<std::string> losses;
    std::map<std::string, std::string> tags = soundtrack.tags;
    if (!soundtrack.timecode.empty() && first_time > 0)
        losses.emplace_back("the timecode is left out, as this part does not begin with the clip");
    else if (!soundtrack.timecode.empty())
        tags["timecode"] =
            timecode_at(soundtrack.timecode, soundtrack.timecode_rate, context_->streams[0]->avg_frame_rate);
    for (const auto& [key, value] : tags)
        require(av_dict_set(&context_->metadata, key.c_str(), value.c_str(), 0));
    if (soundtrack.streams.empty())
        return losses;

    source_ = std::make_unique<Demuxer>(soundtrack.file);
    source_origin_ = soundtrack.first_frame;
    ends_with_pictures_ = soundtrack.ends_with_pictures;
    for (AVStream* stream : source_->streams()) {
        const std::string name = describe_companion(*stream);
        // Subtitles bring their fonts as attachments.
        const bool is_wanted = !name.empty() || stream->codecpar->codec_type == AVMEDIA_TYPE_ATTACHMENT;
        if (is_wanted && can_hold(path_, *stream)) {
            copies_[stream->index] = &copy_stream(*context_, *stream);
            continue;
        }
        stream->discard = AVDISCARD_ALL;
        if (name.empty())
            continue;
        losses.push_back(concat(name, " is left out, as ", extension_of(path_), " cannot hold that codec"));
        for (const char* other : {".mov", ".mkv"})
            if (can_hold(concat("video", other), *stream)) {
                losses.back() += concat("; ", other, " can");
                break;
            }
    }
    return losses;
}

void Muxer::start(double first_time) {
    origin_ = first_time;
    if (first_time > 0 || !holds_times())
        cut_ = first_time;
    else if (!copies_.empty() && source_->file().start_time != AV_NOPTS_VALUE)
        origin_ =
            std::min(0.0, std::max(0.0, static_cast<double>(source_->file().start_time) / AV_TIME_BASE) -
                              source_origin_);
    if (!copies_.empty())
        waiting_ = source_->read();
    const Log::Scope scope(log_);
    require(avformat_write_header(context_.get(), nullptr));
}

void Muxer::copy_companions_until(double time) {
    for (; waiting_; waiting_ = source_->read()) {
        AVPacket& packet = *waiting_;
        const auto copy = copies_.find(packet.stream_index);
        if (copy == copies_.end() || packet.pts == AV_NOPTS_VALUE)
            continue;
        const AVStream& from = *source_->streams()[packet.stream_index];
        const AVStream& to = *copy->second;
        const double start = seconds_of(packet.pts, from) - source_origin_;
        if (start >= time)
            return;
        if (cut_ && start < *cut_) {
            // A subtitle that is still showing stays for the rest of its time.
            const std::int64_t past = ticks_of(*cut_ - start, from);
            if (from.codecpar->codec_type != AVMEDIA_TYPE_SUBTITLE || packet.duration <= past)
                continue;
            packet.pts += past;
            packet.duration -= past;
        }
        packet.dts = packet.pts -= ticks_of(source_origin_ + origin_, from);
        av_packet_rescale_ts(&packet, from.time_base, to.time_base);
        // Coarse clocks give two packets one time, which containers refuse.
        if (const auto last = last_dts_.find(to.index); last != last_dts_.end() && packet.dts <= last->second)
            packet.dts = packet.pts = last->second + 1;
        last_dts_[to.index] = packet.dts;
        packet.stream_index = to.index;
        packet.pos = -1;
        require(av_interleaved_write_frame(context_.get(), &packet));
    }
}

void Muxer::write(AVPacket& packet, double decoded_at, double shown_at, double duration) {
    const Log::Scope scope(log_);
    copy_companions_until(decoded_at);
    const AVStream& stream = *context_->streams[0];
    packet.dts = ticks_of(decoded_at - origin_, stream);
    packet.pts = ticks_of(shown_at - origin_, stream);
    packet.duration = ticks_of(duration, stream);
    packet.stream_index = 0;
    require(av_interleaved_write_frame(context_.get(), &packet));
}

void Muxer::finish(double end_time) {
    const Log::Scope scope(log_);
    copy_companions_until(ends_with_pictures_ ? end_time : std::numeric_limits<double>::infinity());
    require(av_write_trailer(context_.get()));
    avio_flush(bytes_.get());
    require(bytes_->error);
}

} // namespace parallax::io::ffmpeg
