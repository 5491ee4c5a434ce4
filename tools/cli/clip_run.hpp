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

#include <future>

namespace parallax::tools {

/// --frames and --skip-existing, then the command's own.
FlagGroup clip_flags(const std::vector<Flag>& further = {});
Flag clip_picture_flag();

/// Whether any source is a clip, or any output a pattern or a video.
bool names_a_clip(const Job& job);

struct ClipPlan {
    ClipPlan(const Arguments& arguments, const Job& job);

    static constexpr std::size_t no_end = 1'000'000'000;
    /// From --frames; `end_step` is one past the last.
    std::size_t first_step = 0;
    std::size_t end_step = no_end;
    bool skip_existing;

    enum class Needs {
        one_frame,   ///< And frame 0 is always submitted, so that every part of a job decides alike.
        two_frames,  ///< Its own and the next.
        four_frames, ///< Also those before and after, where they exist.
    };
    Needs needs = Needs::two_frames;
    io::ClipReader::Colour colour = io::ClipReader::Colour::as_stored;
    /// 0 if step n gives result n. Otherwise n * factor + 1 to (n + 1) * factor, and the first step also 0.
    std::size_t factor = 0;
    /// Whether a step needs the one before, so that none can be skipped.
    bool chained = false;
    /// The video's, if not the input's.
    std::optional<io::Ratio> frame_rate;

    /// The numbers of a step's results: the first, and one past the last.
    std::pair<std::size_t, std::size_t> results_of(std::size_t step) const;
};

struct ClipFrame {
    std::size_t number = 0;
    /// Whether the frame before it was submitted.
    bool follows = false;
    /// One of each clip. None after the clip's last frame, so that a stream can render what it still holds.
    std::vector<Picture> pictures;
};

class ClipRun {
public:
    /// Opens the inputs and checks the outputs.
    ClipRun(const Job& job, const ClipPlan& plan);

    const ClipInput& input() const { return input_; }
    /// Whether a step has anything to write.
    bool wants(std::size_t step) const;

    /// Calls `submit` for each frame that a wanted step needs, and on another thread `collect` once for each
    /// call of `expect`. What was submitted before a failure or a signal is still written, unless to a video.
    void run(const Engine& engine, const std::function<void(const ClipFrame&)>& submit,
             const std::function<Results()>& collect);
    /// From `submit`: the stream has one more result to come. It is dropped if its step is not wanted.
    void expect(std::size_t step, std::size_t number);

private:
    struct Expected {
        std::size_t step, number;
        bool wanted;
    };
    struct Saving {
        std::size_t number;
        /// Only for standard output.
        std::optional<Results> results;
        /// One for each video. They are ready once the numbered files are written.
        std::future<std::vector<Image>> pictures;
    };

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
    Stopwatch reading_, decoding_, computing_, saving_, encoding_;
    std::size_t frames_read_ = 0;
    /// Stays at 0 if writing fails.
    struct {
        std::size_t count = 0;
        std::size_t last_number = 0;
        double per_second = 0;
    } written_;
    // Last, because the work that they hold uses the rest.
    Channel<std::future<ClipFrame>> frames_;
    Channel<Expected> expected_;
    Channel<Saving> savings_;
};

/// Thrown after SIGINT or SIGTERM, once the files are in order.
struct Interrupted {
    int signal;
};

} // namespace parallax::tools
