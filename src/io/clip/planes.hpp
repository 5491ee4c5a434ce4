// A frame as planes of Y, U and V that follow each other without gaps.
#pragma once

#include "core/yuv.hpp"

#include <parallax/clip.hpp>

namespace parallax::io {

YuvFormat::Matrix matrix_of(VideoFormat::Matrix matrix);
Size subsampling_of(const VideoFormat& format);

struct Planes {
    Size size;
    YuvFormat yuv{.bits = 8};

    std::size_t sample_bytes() const { return yuv.bits > 8 ? 2 : 1; }
    std::size_t bytes() const { return yuv_sample_count(size, yuv.subsampling) * sample_bytes(); }

    /// Sets the format's depth, range and chroma to the nearest that can be written.
    void describe(VideoFormat& format) const;
    /// Only Y, if that is enough.
    Planes needed_for(ClipReader::Colour colour) const;

    FrameView view(const char* samples) const;
    /// More than 8 bits become 16.
    Image decode(const char* samples) const;
    /// For 4:2:0, 4:2:2 and 4:4:4.
    std::string encode(const Image& picture) const;
};

} // namespace parallax::io
