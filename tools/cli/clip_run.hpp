// A job on a clip, through one of the engine's streams. A thread each reads, submits, collects and writes;
// decoding pictures and saving files fan out to further threads. The queues are bounded, and so is the
// memory.
#pragma once

#include "cli/channel.hpp"
#include "cli/clip_output.hpp"
#include "cli/clip_plan.hpp"
#include "cli/stopwatch.hpp"

#include <future>

namespace parallax::tools {

/// How many pictures are decoded at once, how many results are saved, and how many clips are open.
std::size_t worker_count();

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
