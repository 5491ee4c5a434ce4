// YUV4MPEG: a line that describes the stream, then for each frame a line and its planes.
#pragma once

#include <parallax/clip.hpp>

namespace parallax::io {

inline constexpr std::string_view y4m_signature = "YUV4MPEG2";

struct Y4mHeader {
    Size size;
    VideoFormat format;
    /// 1 for grey, 3, or 4 with alpha.
    int planes = 3;
    /// Chroma has 1/2^n of the columns and rows.
    int chroma_shift_x = 1;
    int chroma_shift_y = 1;
    int bits = 8;
    bool full_range = false;

    Size chroma_size() const;
    std::size_t frame_bytes() const;
    /// Of those, from the first.
    std::size_t bytes_needed(ClipReader::Colour colour) const;
};

/// The line has no newline.
Y4mHeader parse_y4m_header(std::string_view line);
/// For both, `planes` has `bytes_needed(colour)` bytes.
FrameView view_y4m_frame(const Y4mHeader& header, const char* planes, ClipReader::Colour colour);
/// More than 8 bits become 16.
Image decode_y4m_frame(const Y4mHeader& header, std::string_view planes, ClipReader::Colour colour);

/// For 8 bits of limited range, in 4:2:0 or 4:4:4 as the format says.
Y4mHeader make_y4m_header(Size size, const VideoFormat& format);
/// Both with their lines, for such a header.
std::string encode_y4m_header(const Y4mHeader& header);
std::string encode_y4m_frame(const Y4mHeader& header, const Image& picture);

} // namespace parallax::io
