#include "io/ffmpeg/demuxer.hpp"

#include <algorithm>
#include <array>

namespace parallax::io::ffmpeg {
namespace {

std::string allowed_formats() {
    std::string names;
    void* position = nullptr;
    // Some releases of DASH's reader do not apply the list of protocols, and tty takes any text for a video.
    while (const AVInputFormat* format = av_demuxer_iterate(&position))
        if (const std::string_view name = format->name; name != "dash" && name != "tty")
            names.append(names.empty() ? "" : ",").append(name);
    return names;
}

bool is_moving_picture(const AVStream* stream) {
    return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
           (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0;
}

} // namespace

Demuxer::Demuxer(const std::filesystem::path& path, std::shared_ptr<ByteStream> pipe)
    : pipe_(std::move(pipe)) {
    const std::string name = pipe_ ? pipe_->name() : path.string();
    load_libraries(name);
    const Log::Scope scope(log_);
    static const std::string formats = allowed_formats();
    file_ = own(avformat_alloc_context());
    if (av_opt_set(file_.get(), "protocol_whitelist", "file", 0) < 0 ||
        av_opt_set(file_.get(), "format_whitelist", formats.c_str(), 0) < 0)
        throw std::bad_alloc();
    if (pipe_)
        file_->pb = (piped_bytes_ = custom_bytes(this, read_pipe, nullptr, nullptr)).get();

    // With its protocol, no name is taken for another one.
    const std::string address = pipe_ ? "" : "file:" + std::filesystem::absolute(path).string();
    AVFormatContext* opened = file_.release();
    int code = avformat_open_input(&opened, address.c_str(), nullptr, nullptr);
    file_.reset(opened);
    if (code >= 0) {
        log_.clear();
        code = avformat_find_stream_info(opened, nullptr);
    }
    if (code < 0)
        fail_file(name, "it is no picture or YUV4MPEG, and FFmpeg cannot read it: ", log_.explain(code));
    const auto found = std::ranges::find_if(streams(), is_moving_picture);
    if (found == streams().end())
        fail_file(name, "there is no video in it");
    video_ = *found;
}

int Demuxer::read_pipe(void* self, std::uint8_t* target, int count) try {
    const Demuxer& demuxer = *static_cast<Demuxer*>(self);
    const std::size_t got = demuxer.pipe_->read_some(
        {reinterpret_cast<char*>(target), static_cast<std::size_t>(count)}, demuxer.stop_);
    return got > 0 ? static_cast<int>(got) : AVERROR_EOF;
} catch (const std::exception&) {
    return AVERROR(EIO);
}

Owned<AVPacket> Demuxer::read(const std::stop_token& stop) {
    const Log::Scope scope(log_);
    stop_ = stop;
    Owned<AVPacket> packet = own(av_packet_alloc());
    const int code = av_read_frame(file_.get(), packet.get());
    if (code < 0 && code != AVERROR_EOF)
        read_error_ = code;
    return code < 0 || stop.stop_requested() ? nullptr : std::move(packet);
}

Owned<AVPacket> Demuxer::read_video(const std::stop_token& stop) {
    Owned<AVPacket> packet = read(stop);
    while (packet && packet->stream_index != video_->index)
        packet = read(stop);
    return packet;
}

bool Demuxer::seek(std::int64_t timestamp) {
    const Log::Scope scope(log_);
    return av_seek_frame(file_.get(), video_->index, timestamp, AVSEEK_FLAG_BACKWARD) >= 0;
}

std::string Demuxer::fault() const {
    return read_error_ < 0 ? log_.explain(read_error_) : log_.container_complaint();
}

bool Demuxer::ends_abruptly() const {
    std::int64_t packet_bytes = 0;
    return !pipe_ && std::string_view(file_->iformat->name) == "mpegts" &&
           av_opt_get_int(file_->priv_data, "ts_packetsize", 0, &packet_bytes) >= 0 && packet_bytes > 0 &&
           avio_size(file_->pb) % packet_bytes != 0;
}

std::map<std::string, std::string> descriptive_tags(const AVFormatContext& file) {
    constexpr std::array<std::string_view, 8> technical{"major_brand", "minor_version", "compatible_brands",
                                                        "encoder",     "software",      "timecode",
                                                        "duration",    "vendor_id"};
    std::map<std::string, std::string> tags;
    const AVDictionaryEntry* entry = nullptr;
    while ((entry = av_dict_get(file.metadata, "", entry, AV_DICT_IGNORE_SUFFIX))) {
        std::string key = entry->key;
        std::ranges::transform(key, key.begin(), [](unsigned char letter) { return std::tolower(letter); });
        if (std::ranges::count(technical, key) == 0)
            tags[key] = entry->value;
    }
    return tags;
}

std::string timecode_of(const Demuxer& demuxer) {
    for (const AVDictionary* tags : {demuxer.video().metadata, demuxer.file().metadata})
        if (const AVDictionaryEntry* const entry = av_dict_get(tags, "timecode", nullptr, 0))
            return entry->value;
    return {};
}

std::string describe_companion(const AVStream& stream) {
    const AVMediaType type = stream.codecpar->codec_type;
    if (type != AVMEDIA_TYPE_AUDIO && type != AVMEDIA_TYPE_SUBTITLE)
        return {};
    return concat(type == AVMEDIA_TYPE_AUDIO ? "the sound" : "the subtitle track", " (stream ", stream.index,
                  ", ", avcodec_get_name(stream.codecpar->codec_id), ')');
}

} // namespace parallax::io::ffmpeg
