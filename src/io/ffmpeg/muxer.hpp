// A container file: an encoder's packets, and between them the sound and subtitles of another file.
#pragma once

#include "io/clip/source.hpp"
#include "io/clip/tags.hpp"
#include "io/ffmpeg/demuxer.hpp"

#include <map>

namespace parallax::io::ffmpeg {

class Muxer {
public:
    Muxer(std::filesystem::path path, OutputFile& file);

    bool wants_global_header() const { return (context_->oformat->flags & AVFMT_GLOBALHEADER) != 0; }
    /// AVI has no timestamps.
    bool holds_times() const { return std::string_view(context_->oformat->name) != "avi"; }

    /// Refuses a codec that the container cannot hold.
    void add_video(const AVCodecContext& codec, const VideoTags& tags);
    /// After that. Returns a sentence for each thing that is left out.
    std::vector<std::string> add_companions(const Soundtrack& soundtrack, double first_time);

    /// All times are the clip's, in seconds. With its first frame comes whatever sound precedes that.
    void start(double first_time);
    void write(AVPacket& packet, double decoded_at, double shown_at, double duration);
    void finish(double end_time);

private:
    static int write_bytes(void* self, WrittenBytes bytes, int count);
    static std::int64_t seek_bytes(void* self, std::int64_t offset, int whence);
    void require(int code) const;
    void copy_companions_until(double time);

    std::filesystem::path path_;
    OutputFile& file_;
    std::exception_ptr failure_;
    Log log_;
    Owned<AVIOContext> bytes_;
    Owned<AVFormatContext> context_;
    /// What becomes time 0 in the file, and where the copied streams begin.
    double origin_ = 0;
    std::optional<double> cut_;
    bool ends_with_pictures_ = false;

    std::unique_ptr<Demuxer> source_;
    /// The time of the clip's frame 0 on the source's clock.
    double source_origin_ = 0;
    /// By the source's index.
    std::map<int, AVStream*> copies_;
    Owned<AVPacket> waiting_;
    std::map<int, std::int64_t> last_dts_;
};

} // namespace parallax::io::ffmpeg
