// A job on a clip. One thread reads, the caller's drives the GPU, and one finishes the outputs in order;
// decoding and saving fan out to further threads. The queues between them are bounded, and so is the memory.
#pragma once

#include "cli/channel.hpp"
#include "cli/clip_input.hpp"
#include "cli/clip_output.hpp"

namespace parallax::tools {

/// --frames and --skip-existing, then the command's own.
FlagGroup clip_flags(const std::vector<Flag>& further = {});
Flag clip_picture_flag();
/// Whether the files that the options name call for a ClipJob. If not, refuses the clip options.
bool is_clip_job(const Arguments& arguments, const std::vector<std::string>& sources,
                 const std::vector<Output>& outputs, const FlagGroup& options);

struct ClipPlan {
    std::vector<std::string> sources;
    std::vector<Output> outputs;
    Pairing pairing = Pairing::consecutive;
    io::ClipReader::Colour colour = io::ClipReader::Colour::not_needed;
    /// 0 if unit n gives output n. Otherwise outputs n * factor + 1 to (n + 1) * factor, and the first also
    /// 0.
    std::size_t factor = 0;
    /// Whether a unit needs the one before, so that none can be skipped.
    bool chained = false;
    /// The video's, if not the input's.
    std::optional<io::Ratio> frame_rate;
};

class ClipJob {
public:
    /// Writes one frame's files, which the arguments name. Returns its picture if asked for one.
    using Save = std::function<Image(const Arguments& files, bool for_video)>;

    /// Opens the inputs and checks the outputs.
    ClipJob(const Arguments& arguments, ClipPlan plan);

    /// Before `run`: the clip's very first unit, whatever --frames says, so that every part of a job that is
    /// split draws the same conclusions from it.
    Unit opening() { return input_.take().get(); }
    bool reads_pictures() const { return input_.reads_pictures(); }
    /// The numbers of the outputs that a unit gives: the first, and one past the last.
    std::pair<std::size_t, std::size_t> outputs_of(std::size_t unit) const;

    /// Calls `process` for each unit that has something to write. Whatever was emitted before a failure or an
    /// interruption is still written, unless to a video file.
    void run(const std::function<void(const Unit&)>& process);
    /// From `process`. `save` runs later, on another thread, and before `run` ends.
    void emit(std::size_t number, Save save);

private:
    struct Saving {
        std::size_t number;
        std::future<Image> picture;
    };

    void check_before_starting() const;
    bool is_wanted(std::size_t unit) const;
    void read_units(const std::stop_token& stop);
    void finish_outputs();
    void report_losses(bool saving_failed) const;
    void print_timing() const;

    const Arguments& arguments_;
    ClipPlan plan_;
    /// The units from --frames; the second is one past the last.
    std::pair<std::size_t, std::size_t> range_;
    ClipInput input_;
    ClipOutput output_;
    Stopwatch working_, waiting_, saving_, encoding_;
    std::size_t units_reached_ = 0;
    std::optional<std::size_t> last_processed_;
    std::size_t frames_made_ = 0;
    double rate_ = 0;
    // Last, because the work that they hold uses the rest.
    Channel<std::future<Unit>> units_;
    Channel<Saving> savings_;
};

/// Thrown after SIGINT or SIGTERM, once the files are in order.
struct Interrupted {
    int signal;
};

} // namespace parallax::tools
