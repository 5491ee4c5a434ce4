// What a VideoWriter writes through: YUV4MPEG, or an encoder of FFmpeg's.
#pragma once

#include "io/clip/source.hpp"

namespace parallax::io {

class Sink {
public:
    virtual ~Sink() = default;
    virtual void accompany(const Soundtrack& soundtrack) = 0;
    /// Whether frames may be unevenly spaced.
    virtual bool holds_times() const = 0;
    /// Returns the format of the planes.
    virtual YuvFormat start(Size size) = 0;
    /// The time is the clip's, in seconds.
    virtual void write(std::string_view planes, double time) = 0;
    virtual void finish() = 0;

    std::vector<std::string> losses;
};

/// The file must outlive either sink.
std::unique_ptr<Sink> encode_y4m(OutputFile& file, const VideoFormat& format);
std::unique_ptr<Sink> encode_with_ffmpeg(const std::filesystem::path& path, OutputFile& file,
                                         const VideoFormat& format, const VideoEncoding& encoding);

} // namespace parallax::io
