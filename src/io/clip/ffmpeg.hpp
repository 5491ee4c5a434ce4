// The ffmpeg program, as a converter between video files and YUV4MPEG.
#pragma once

#include <parallax/clip.hpp>

namespace parallax::io {

/// Throws an Error that says what to install.
void require_ffmpeg(const std::filesystem::path& video);

/// ffmpeg's name for the container that the extension stands for; empty if it is none that is written.
std::string_view container_of(const std::filesystem::path& path);

/// What the decoder must be told, and what its YUV4MPEG does not carry.
struct VideoFacts {
    /// The mean, as ffmpeg spells it; empty if unknown.
    std::string frame_rate;
    std::optional<std::size_t> frame_count;
    VideoFormat::Matrix matrix = VideoFormat::Matrix::unstated;
    int primaries = VideoFormat().primaries;
    int transfer = VideoFormat().transfer;
};

/// From ffprobe, where that is installed and can read the file.
VideoFacts probe_video(const std::filesystem::path& video);

std::vector<std::string> decoder_command(const std::filesystem::path& video, const VideoFacts& facts);
/// It writes to descriptor 3.
std::vector<std::string> encoder_command(const std::filesystem::path& video, const VideoFormat& format);

} // namespace parallax::io
