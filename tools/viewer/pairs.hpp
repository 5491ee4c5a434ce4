// The pairs that the viewer steps through: of picture files, or of a video's frames.
#pragma once

#include "cli/files.hpp"

namespace parallax::tools {

struct Pair {
    /// The files that the two are from. A video's pair for flow has only one.
    std::vector<std::string> sources;
    /// Only for videos.
    std::optional<std::size_t> frame;
    /// As they are stored, for the engine.
    std::vector<Picture> stored;
    /// At full range, to be shown.
    Image first, second;
    /// Empty if there is none.
    Image truth;
};

/// Never empty.
class PairList {
public:
    /// Two pictures, or without `second` each frame of the folder or video `first` with the next.
    static PairList for_flow(const std::string& first, const std::string& second, const std::string& truth);
    /// Two pictures, two folders or two videos.
    static PairList for_stereo(const std::string& left, const std::string& right, const std::string& truth,
                               std::optional<float> truth_scale);

    /// For a video it is an estimate, until `load` has met the end.
    std::size_t size() const;
    /// Nothing past the end. Refuses truth of another size.
    std::optional<Pair> load(std::size_t index);
    /// All that is read.
    std::vector<File> files() const;

private:
    /// A picture, a folder's pictures, or a video.
    class Frames {
    public:
        explicit Frames(const std::string& path, bool may_be_clip = true);
        std::size_t count() const { return video_ ? video_->frame_count().value_or(0) : files.size(); }
        bool is_video() const { return video_.has_value(); }
        std::optional<io::Frame> at(std::size_t number);

        std::vector<std::string> files;

    private:
        std::optional<io::ClipReader> video_;
        /// So that stepping to the next pair of a video never goes back.
        std::optional<std::pair<std::size_t, io::Frame>> last_;
    };

    PairList(std::vector<Frames> sides, io::Content content, const std::string& truth,
             std::optional<float> truth_scale);

    /// With one side, each frame pairs with the next.
    std::vector<Frames> sides_;
    io::Content content_;
    std::vector<std::string> truths_;
    std::optional<float> truth_scale_;
};

} // namespace parallax::tools
