// The frames of a job on a clip, gathered into the units that it works on.
#pragma once

#include "cli/command.hpp"
#include "cli/stopwatch.hpp"

#include <parallax/clip.hpp>

#include <deque>
#include <future>

namespace parallax::tools {

using SharedImage = std::shared_ptr<const Image>;

/// What one step of a job needs. A frame that two units share is one object in both.
struct Unit {
    /// The number of the frame that it is about.
    std::size_t index = 0;
    /// This frame and the next, or its left and right view.
    SharedImage first, second;
    /// The frames around those two, if they were asked for and exist.
    SharedImage before, after;
};

enum class Pairing {
    /// With matched levels.
    consecutive,
    /// As they are stored, with the frames around.
    consecutive_in_context,
    /// Two clips, or with --side-by-side one; with matched levels.
    left_and_right
};

/// The two halves of a side-by-side picture.
std::pair<Image, Image> split_views(const Image& picture, const std::string& name);

/// Walks through the units in order. Only those that are taken have their frames decoded, on other threads.
class ClipInput {
public:
    /// `sources` are the options that name the clips. Refuses a clip too short for one unit, and two
    /// that are known to differ in length.
    ClipInput(const Arguments& arguments, const std::vector<std::string>& sources, Pairing pairing,
              io::ClipReader::Colour colour);

    const io::VideoFormat& format() const { return readers_.front().format(); }
    /// An estimate, if there is one.
    std::optional<std::size_t> unit_count() const;
    std::vector<std::filesystem::path> files() const;
    /// Whether the first clip is several picture files, and not a video.
    bool reads_pictures() const { return readers_.front().files().size() > 1; }
    /// After the last unit.
    void warn_of_damage() const;

    /// Makes the unit of this number the current one, which is 0 at first. False if the clip ends before it.
    bool advance_to(std::size_t index, const std::stop_token& stop);
    std::future<Unit> take();

    Stopwatch reading, decoding;

private:
    struct Moment {
        std::vector<io::Frame> frames;
        /// Once they are wanted.
        std::shared_future<std::vector<SharedImage>> views;
    };

    bool read_moment(const std::stop_token& stop);

    std::vector<io::ClipReader> readers_;
    Pairing pairing_;
    std::deque<Moment> moments_;
    /// The number of the first of them.
    std::size_t oldest_ = 0;
    std::size_t current_ = 0;
    bool ended_ = false;
};

} // namespace parallax::tools
