// A job on a clip, through one of the engine's streams. A thread each reads, submits, collects and writes;
// decoding pictures and saving files fan out to further threads. The queues are bounded, and so is the
// memory.
//
// A job is a row of steps. Step n is the stereo pair n, or goes from frame n to frame n + 1.
#pragma once

#include "cli/channel.hpp"
#include "cli/clip_input.hpp"
#include "cli/clip_output.hpp"
#include "cli/stopwatch.hpp"

#include <parallax/retiming.hpp>

#include <future>

namespace parallax::tools {

/// --frames, --skip-existing, --codec and --quality, then the command's own.
FlagGroup clip_flags(const std::vector<Flag>& further = {});
Flag frames_flag();
Flag clip_picture_flag();

/// Whether any source is a clip, or any output a pattern or a video. So is a stack that goes to a TIFF.
bool names_a_clip(const Job& job);

/// How many pictures are decoded at once, how many results are saved, and how many clips are open.
std::size_t worker_count();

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

struct ClipFrame {
    std::size_t number = 0;
    /// Whether the frame before it was submitted.
    bool follows = false;
    /// One of each clip. None after the clip's last frame, so that a stream can render what it still holds.
    std::vector<Picture> pictures;
    /// In seconds from frame 0. After the last frame, it is when that one ends.
    double time = 0;
};

class ClipRun {
public:
    /// Opens the inputs and checks the outputs.
    ClipRun(const Job& job, const ClipPlan& plan) : ClipRun(job, plan, plan.open(job)) {}
    /// For a plan that depends on what the input is.
    ClipRun(const Job& job, const ClipPlan& plan, ClipInput input);

    const ClipInput& input() const { return input_; }
    /// Whether a step has anything to write.
    bool wants(std::size_t step) const;
    /// Whether this result of it has.
    bool wants(std::size_t step, std::size_t number) const;

    /// For a job whose only output is a video of the clip's own pictures: it gets the clip's sound if it can,
    /// and the results must be in these planes. Nothing if the video is there already.
    std::optional<YuvFormat> start_video(Size size, io::VideoWriter::Sound sound);

    /// For a video of the clip's own pictures at their own times, which are given as pictures.
    void keep_sound();

    /// For a job whose only output is the clip's own pictures, which are like `first`.
    void warn_of_losses(const FrameView& first) const;

    /// Calls `submit` for each frame that a wanted step needs, and on another thread `collect` once for each
    /// call of `expect`. What was submitted before a failure or a signal is still written, unless to a video.
    void run(const Engine& engine, const std::function<void(const ClipFrame&)>& submit,
             const std::function<Results()>& collect);
    /// From `submit`: the stream has one more result to come. It is dropped if its step is not wanted. In a
    /// video it has the time of the step's frame, or else this time of the clip.
    void expect(std::size_t step, std::size_t number, std::optional<double> time = {});

private:
    struct Expected {
        std::size_t step, number;
        bool wanted;
        double time;
    };
    struct Saving {
        Expected result;
        /// Only for standard output, and for a video that takes planes.
        std::optional<Results> results;
        /// One for each video. They are ready once the numbered files are written.
        std::future<std::vector<Image>> pictures;
    };

    /// Step n needs the frames from n - before to n + after.
    std::size_t frames_before() const;
    std::size_t frames_after() const;
    bool decodes_slowly() const { return input_.reads_pictures() || plan_.size; }
    bool needs(std::size_t frame) const;
    std::size_t first_needed_frame() const;
    /// Where the progress bar starts, and where it ends if that is known.
    std::pair<std::size_t, std::optional<std::size_t>> span_of_results(const Expected& first) const;

    void read_frames(const std::stop_token& stop);
    void submit_frames(const std::function<void(const ClipFrame&)>& submit, const std::stop_token& stop);
    void collect_results(const std::function<Results()>& collect);
    void write_in_order();
    void report_losses() const;
    void print_timing() const;

    const Job& job_;
    ClipPlan plan_;
    ClipInput input_;
    ClipOutput output_;
    /// As it was estimated before the reading began.
    std::optional<std::size_t> frame_count_;
    Stopwatch reading_, decoding_, computing_, saving_, encoding_;
    std::size_t frames_read_ = 0;
    /// Of the frames whose steps may still have results to come.
    std::map<std::size_t, double> times_;
    /// Stays at 0 if writing fails.
    struct {
        std::size_t count = 0;
        std::size_t last_step = 0;
        double per_second = 0;
    } written_;
    // Last, because the work that they hold uses the rest.
    Channel<std::future<ClipFrame>> frames_;
    Channel<Expected> expected_;
    Channel<Saving> savings_;
};

/// Thrown after Ctrl-C or a request to terminate, once the files are in order.
struct Interrupted {};

} // namespace parallax::tools
