// Which pictures to make from a clip for another frame rate or speed, and when to ask a stream for them.
//
// Ownership: a Retimer is move-only, and knows nothing of the stream that it plans for.
// Threading: each on one thread at a time. Units: times are in seconds from the clip's first frame.
#pragma once

#include <parallax/finding.hpp>
#include <parallax/frame.hpp>

#include <memory>

namespace parallax {

struct PARALLAX_API Retiming {
    /// Pictures for each interval between two frames, however long it lasts.
    int factor = 2;
    /// In place of `factor`: evenly spaced pictures, this many for each second of the clip. The last frame is
    /// held until the clip ends.
    std::optional<double> rate;
    /// Up to five frames in a row that repeat the one before are left out, so that motion takes their place.
    bool replace_repeats = false;

    /// How many frames before an interval, and after it, have a say in its pictures.
    std::size_t reach() const;
};

/// For each frame call `add`, submit the frame to an InterpolationStream if it says so, and render all that
/// `next` gives. After the last, call `finish` and do the same.
class PARALLAX_API Retimer {
public:
    struct Picture {
        /// Among those of the whole clip.
        std::size_t number = 0;
        /// The clip's last frame before it. The first picture and the last frame's count to the nearest
        /// interval.
        std::size_t interval = 0;
        /// The moment of the clip that it shows.
        double time = 0;
        /// For InterpolationStream::render.
        std::size_t frame = 0;
        double share = 0;
    };

    /// A part of a clip begins at `first_frame`, with a stream that is new or restarted.
    explicit Retimer(const Retiming& retiming, std::size_t first_frame = 0);
    Retimer(Retimer&& other) noexcept;
    Retimer& operator=(Retimer&& other) noexcept;
    ~Retimer();

    /// Times must rise. Repeats are found among frames in host memory that come with what keeps it alive.
    bool add(double time, const FrameView& frame = {}, std::shared_ptr<const void> memory = {});
    /// `end` is the time at which the last frame stops being shown.
    void finish(double end = 0);
    /// An interval waits for the frame after it, which bends its motion.
    std::optional<Picture> next();

    /// Of the frames so far, if any repeats the one before. A longer run than five is a still, and no repeat.
    std::optional<Finding> repeats() const;

private:
    struct State;
    State& state() const;
    std::unique_ptr<State> state_;
};

} // namespace parallax
