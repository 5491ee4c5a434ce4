// From what a decoder gives to what the engine takes, and what a frame says of its video.
#pragma once

#include "io/clip/planes.hpp"
#include "io/ffmpeg/library.hpp"

namespace parallax::io::ffmpeg {

/// One of the eight ways to turn and mirror a frame. Mirroring follows transposing.
struct Turn {
    bool transposed = false;
    bool mirrored = false;
    bool flipped = false;

    /// None unless the matrix has right angles.
    static Turn of(std::string_view display_matrix);
    explicit operator bool() const { return transposed || mirrored || flipped; }
    Size apply(Size size) const { return transposed ? Size{size.height, size.width} : size; }
};

/// The depth and subsampling of planar YUV or grey that the GPU takes as it is; nothing for other formats.
std::optional<YuvFormat> planar_yuv(AVPixelFormat format);
/// AV_PIX_FMT_NONE if there is none.
AVPixelFormat pixel_format_of(int bits, Size subsampling);

/// Of the frames as they are stored, but for the rate.
VideoFormat format_of(AVFormatContext& file, AVStream& stream, AVFrame& first);
/// Of those frames once they are upright.
VideoFormat turned(VideoFormat format, Turn turn);
/// What parallax does not carry of such a video, a sentence each.
std::vector<std::string> left_out_of(const AVFormatContext& file, const AVStream& stream,
                                     const AVFrame& first);

bool is_key(const AVFrame& frame);
bool is_interlaced(const AVFrame& frame);
/// In the stream's time base; 0 if it is unknown.
std::int64_t duration_of(const AVFrame& frame);

/// Without its time. Throws if its colours cannot be converted.
Frame make_frame(const std::string& name, Owned<AVFrame> decoded, ClipReader::Colour colour, Turn turn,
                 const ClipReader::Allocator& allocator);

} // namespace parallax::io::ffmpeg
