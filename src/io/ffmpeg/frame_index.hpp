// A frame's timestamp from its number. Rates vary, so the packets before it are counted, but not decoded.
#pragma once

#include "io/ffmpeg/demuxer.hpp"

#include <vector>

namespace parallax::io::ffmpeg {

class FrameIndex {
public:
    struct Key {
        std::int64_t pts, dts;
    };
    struct Place {
        /// Of the frame that was asked for, or of the last one if the video ends before it.
        std::size_t number;
        std::int64_t pts;
        /// Where to start decoding.
        Key key;
    };

    /// Packets that are shown before frame 0 give no frame.
    FrameIndex(const std::filesystem::path& path, std::int64_t first_pts);

    /// Nothing if the packets do not show it for certain, and only decoding can.
    std::optional<Place> find(std::size_t number);

private:
    void add(const AVPacket& packet);

    Demuxer demuxer_;
    std::int64_t first_pts_;
    /// In rising order.
    std::vector<std::int64_t> times_;
    std::vector<Key> keys_;
    bool is_reliable_;
    bool has_delays_ = false;
    bool is_complete_ = false;
};

} // namespace parallax::io::ffmpeg
