// Which encoder a video gets, with which pixel format and settings.
#pragma once

#include "io/clip/tags.hpp"
#include "io/ffmpeg/library.hpp"

namespace parallax::io::ffmpeg {

/// Refuses a codec that is missing, and a quality for a lossless one.
const AVCodec& choose_encoder(const std::filesystem::path& path, const VideoFormat& format,
                              const VideoEncoding& encoding);

/// The nearest planar YUV that the encoder takes; AV_PIX_FMT_NONE if it takes none.
AVPixelFormat choose_pixel_format(const AVCodec& encoder, const VideoFormat& format,
                                  const VideoEncoding& encoding, Size size);

/// For a codec that has its size, rate and pixel format, and is not open yet.
void tune(AVCodecContext& codec, const VideoEncoding& encoding, const VideoTags& tags);

} // namespace parallax::io::ffmpeg
