// YUV4MPEG: a line that describes the stream, then for each frame a line and its planes.
#pragma once

#include "io/clip/planes.hpp"
#include "io/clip/tags.hpp"

namespace parallax::io {

inline constexpr std::string_view y4m_signature = "YUV4MPEG2";

struct Y4mHeader {
    Planes planes;
    VideoFormat format;
    bool has_alpha = false;
    bool is_interlaced = false;

    std::size_t frame_bytes() const { return planes.bytes() + (has_alpha ? planes.size.area() : 0); }
};

/// The line has no newline.
Y4mHeader parse_y4m_header(std::string_view line);
/// With its newline.
std::string encode_y4m_header(const Planes& planes, const VideoFormat& format);

} // namespace parallax::io
