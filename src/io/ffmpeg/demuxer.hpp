// The packets of a video file or pipe.
#pragma once

#include "io/clip/byte_stream.hpp"
#include "io/ffmpeg/log.hpp"

#include <map>
#include <span>

namespace parallax::io::ffmpeg {

class Demuxer {
public:
    /// It opens nothing but local files, whatever a playlist names. With a `pipe`, the path is not opened.
    explicit Demuxer(const std::filesystem::path& path, std::shared_ptr<ByteStream> pipe = {});

    AVFormatContext& file() const { return *file_; }
    std::span<AVStream* const> streams() const { return {file_->streams, file_->nb_streams}; }
    /// The first stream of moving pictures.
    AVStream& video() const { return *video_; }

    /// Of any stream. Null at the end, at an error, or once `stop` is requested.
    Owned<AVPacket> read(const std::stop_token& stop = {});
    Owned<AVPacket> read_video(const std::stop_token& stop = {});
    /// To the key frame with this time, or one before it.
    bool seek(std::int64_t timestamp);

    /// Why packets may be missing, so far; empty if there is no sign of that.
    std::string fault() const;
    /// Whether it is a transport stream that ends within a packet.
    bool ends_abruptly() const;
    /// Whether its times may jump, as in a transport stream, which also does not know its own length.
    bool is_broadcast() const { return (file_->iformat->flags & AVFMT_TS_DISCONT) != 0; }

private:
    static int read_pipe(void* self, std::uint8_t* target, int count);

    std::shared_ptr<ByteStream> pipe_;
    std::stop_token stop_;
    Log log_;
    Owned<AVIOContext> piped_bytes_;
    Owned<AVFormatContext> file_;
    AVStream* video_ = nullptr;
    int read_error_ = 0;
};

/// Such as the title, the date and the place, without those that say how the file was written.
std::map<std::string, std::string> descriptive_tags(const AVFormatContext& file);
/// Of the first frame, as in 01:00:00:00; empty if there is none.
std::string timecode_of(const Demuxer& demuxer);

/// As in "the sound (stream 1, aac)"; empty for a stream that is neither sound nor subtitles.
std::string describe_companion(const AVStream& stream);

} // namespace parallax::io::ffmpeg
