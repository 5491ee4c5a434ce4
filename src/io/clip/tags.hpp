// What a video says of itself that parallax only passes on.
#pragma once

#include <parallax/clip.hpp>

namespace parallax::io {

/// In the order of FFmpeg's AVChromaLocation.
enum class ChromaSite { unstated, left, centre, top_left, top, bottom_left, bottom };

inline bool is_hdr(const VideoFormat& format) {
    constexpr int pq = 16;
    constexpr int hlg = 18;
    return format.transfer == pq || format.transfer == hlg;
}

struct VideoTags {
    /// Otherwise the frames are RGB or grey, and become YUV only for a writer.
    bool is_yuv = true;
    ChromaSite chroma_site = ChromaSite::unstated;
    /// The matrix and its code point in H.273, which has two for BT.601.
    std::pair<VideoFormat::Matrix, int> matrix{VideoFormat::Matrix::unstated, 2};
    /// The bytes of FFmpeg's side data; each is empty if there is none.
    std::string display_matrix, mastering_display, light_level;
};

} // namespace parallax::io
