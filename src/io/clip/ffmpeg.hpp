// The ffmpeg program, as a converter between video files and YUV4MPEG.
#pragma once

#include "io/file.hpp"

#include <parallax/clip.hpp>

#include <sys/types.h>

namespace parallax::io {

/// A program that was started without a shell, and is killed if it outlives this object.
class Process {
public:
    /// Its standard input and output are the other end of `channel()`. A `file` becomes its descriptor 3.
    explicit Process(const std::vector<std::string>& words, int file = -1);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    int channel() const { return channel_.get(); }
    /// False if the program has stopped reading.
    bool send(std::string_view bytes);
    /// Ends its input and waits for it. True if it succeeded.
    bool finish();
    /// The first line of its standard error so far.
    std::string complaint() const;
    /// After `finish`: the complaint, or else how it ended.
    std::string failure() const;

private:
    Descriptor channel_;
    Descriptor errors_;
    pid_t id_ = 0;
    int status_ = 0;
};

/// Throws an Error that says what to install.
void require_ffmpeg(const std::filesystem::path& video);

/// ffmpeg's name for the container that the extension stands for; empty if it is none that is written.
std::string_view container_of(const std::filesystem::path& path);

std::vector<std::string> decoder_command(const std::filesystem::path& video);
/// It writes to descriptor 3.
std::vector<std::string> encoder_command(const std::filesystem::path& video, const VideoFormat& format);

/// What YUV4MPEG does not carry.
struct VideoFacts {
    std::optional<std::size_t> frame_count;
    VideoFormat::Matrix matrix = VideoFormat::Matrix::unstated;
    int primaries = VideoFormat().primaries;
    int transfer = VideoFormat().transfer;
};

/// From ffprobe, where that is installed and can read the file.
VideoFacts probe_video(const std::filesystem::path& video);

} // namespace parallax::io
