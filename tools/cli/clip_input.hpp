// The frames of one clip, or of a left and a right clip in step.
#pragma once

#include "cli/files.hpp"

#include <deque>

namespace parallax::tools {

/// A frame of each clip. Their pixels are read by `load`, on any thread.
using FoundFrames = std::vector<io::Frame>;

/// Refuses a difference in size.
std::vector<Picture> load(const FoundFrames& frames);

class ClipInput {
public:
    /// Refuses a clip with fewer than `least_frames`, which is 1 or 2, and two that are known to differ in
    /// length.
    ClipInput(const std::vector<File>& sources, io::ClipReader::Colour colour, std::size_t least_frames,
              io::ClipReader::Rotation rotation = io::ClipReader::Rotation::upright,
              std::optional<Size> size = {});

    const io::ClipReader& first_clip() const { return readers_.front(); }
    std::vector<std::filesystem::path> files() const;
    /// Whether any clip is of pictures, and not a video.
    bool reads_pictures() const;
    /// One of the `least_frames`, before the first call of `next`.
    const FoundFrames& opening(std::size_t number) const { return opening_.at(number); }

    /// Of the first clip's first frame, before any resizing, and before the first call of `next`.
    Size stored_size() const { return (size_ ? first_ : opening(0)[0]).load().view.size; }

    /// From now on, a video's planes go straight to memory that the GPU can read.
    void read_into(const Engine& engine);
    /// Empty at the end, or once `stop` is requested.
    FoundFrames next(const std::stop_token& stop);
    /// Makes this frame the next. It must not have been given yet.
    void skip_to(std::size_t number);
    /// After the last frame.
    void warn_of_damage() const;

private:
    FoundFrames read(const std::stop_token& stop);

    std::vector<io::ClipReader> readers_;
    std::optional<Size> size_;
    io::Frame first_;
    std::deque<FoundFrames> opening_;
    /// Of the frame that `next` gives.
    std::size_t position_ = 0;
};

} // namespace parallax::tools
