// What a job on a clip is to do, from its flags.
//
// A job is a row of steps. Step n is the stereo pair n, or goes from frame n to frame n + 1.
#pragma once

#include "cli/clip_input.hpp"
#include "cli/provenance.hpp"

#include <parallax/retiming.hpp>

namespace parallax::tools {

/// --frames, --skip-existing, --codec and --quality, then the command's own.
FlagGroup clip_flags(const std::vector<Flag>& further = {});
Flag frames_flag();
Flag clip_picture_flag();

/// Whether any source is a clip, or any output a pattern or a video. So is a stack that goes to a TIFF.
bool names_a_clip(const Job& job);

/// For a video of pictures like `first`. Deep ones make a video that any player takes, unless a codec is
/// named.
io::VideoFormat format_for_depth(io::VideoFormat format, const FrameView& first,
                                 const io::VideoEncoding& encoding);

inline double value_of(io::Ratio ratio) {
    return static_cast<double>(ratio.numerator) / ratio.denominator;
}

struct ClipPlan {
    ClipPlan(const Arguments& arguments, const Job& job);

    static constexpr std::size_t no_end = 1'000'000'000;
    /// From --frames; `end_step` is one past the last.
    std::size_t first_step = 0;
    std::size_t end_step = no_end;
    bool skip_existing;
    Provenance provenance;

    enum class Needs {
        one_frame,   ///< And frame 0 is always submitted, so that every part of a job decides alike.
        two_frames,  ///< Its own and the one `gap` after it.
        four_frames, ///< Also those within the retiming's reach before and after, where they exist.
    };
    Needs needs = Needs::two_frames;
    std::size_t gap = 1;
    /// With `one_frame`: a frame that all steps need, and through it every frame from the first.
    std::optional<std::size_t> reference;
    io::ClipReader::Colour colour = io::ClipReader::Colour::as_stored;
    io::ClipReader::Rotation rotation = io::ClipReader::Rotation::upright;
    /// Without it step n gives result n. With a factor it gives n * factor + 1 to (n + 1) * factor, and the
    /// first step also 0. With a rate only the frames' times tell.
    std::optional<Retiming> retiming;
    /// That the frames are resampled to.
    std::optional<Size> size;
    /// Whether a step needs the one before, so that none can be skipped.
    bool chained = false;
    /// The frame rate of the clip, in place of the one that it states.
    std::optional<io::Ratio> clip_rate;
    /// What a second of the clip lasts in a video.
    double slowdown = 1;
    /// The videos', if not the input's.
    std::optional<io::VideoFormat> video_format;

    ClipInput open(const Job& job) const;
    /// About as many as the whole clip gives, or more.
    std::optional<std::size_t> most_results(const io::ClipReader& clip) const;
    bool knows_results() const { return !retiming || !retiming->rate; }
    /// The numbers of a step's results: the first, and one past the last. Only if it `knows_results`.
    std::pair<std::size_t, std::size_t> results_of(std::size_t step) const;
};

} // namespace parallax::tools
