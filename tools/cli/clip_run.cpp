#include "cli/clip_run.hpp"

#include "cli/progress.hpp"
#include "cli/report.hpp"
#include "common/text.hpp"

#include <malloc.h>

#include <algorithm>
#include <csignal>
#include <iomanip>
#include <iostream>

namespace parallax::tools {
namespace {

using namespace std::chrono_literals;
using Needs = ClipPlan::Needs;

/// How long a signal waits for whoever reads standard output.
constexpr auto patience_with_pipe = 500ms;

std::atomic<int> caught_signal = 0;

/// A second signal ends the program at once. One that is ignored, as in a background job, stays so.
void catch_interruptions() {
    struct sigaction action {};
    action.sa_handler = [](int number) { caught_signal = number; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    for (const int number : {SIGINT, SIGTERM})
        if (std::signal(number, SIG_IGN) != SIG_IGN)
            sigaction(number, &action, nullptr);
}

/// Left alone, glibc hands each frame's memory back to the system and faults it in again for the next, which
/// takes longer than the GPU's work; and it keeps a heap for each of the threads that come and go.
void recycle_frame_memory() {
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
#endif
}

/// How many pictures are decoded at once, and how many results are saved.
std::size_t worker_count() {
    return std::clamp(std::thread::hardware_concurrency() / 2, 2U, 8U);
}

bool writes_only_arrays(const Job& job) {
    return std::ranges::all_of(job.outputs, &Output::is_piped_array);
}

io::VideoFormat at_rate(io::VideoFormat format, std::optional<io::Ratio> rate) {
    format.frame_rate = rate.value_or(format.frame_rate);
    return format;
}

void place_in_clip(Finding& finding, std::size_t step) {
    if (finding.code == Finding::Code::cut)
        finding = {finding.code, false, join("a scene cut between frames ", step, " and ", step + 1)};
    if (finding.code == Finding::Code::guessed)
        finding.text = "in the first frame, " + finding.text;
    if (finding.code == Finding::Code::range_found)
        finding.text = "each frame gets its own range; " + finding.text + " for the first frame";
}

/// Runs `work` on a thread. However that ends, the channels close, which ends the stages on either side.
std::future<void> start_stage(auto work, auto&... channels) {
    return std::async(std::launch::async, [work, &channels...] {
        try {
            work();
        } catch (...) {
            (channels.close(), ...);
            throw;
        }
        (channels.close(), ...);
    });
}

} // namespace

FlagGroup clip_flags(const std::vector<Flag>& further) {
    FlagGroup group{
        "Clips",
        {{"--frames", "A:B", "Only the frames from A to B - 1, counting from 0; either may be left out"},
         {"--skip-existing", "", "Keep the outputs that are there, to resume a job"}}};
    group.flags.insert(group.flags.end(), further.begin(), further.end());
    return group;
}

Flag clip_picture_flag() {
    return {"--picture", "FILE", "The result in colours: .png or .ppm; for a clip also a video"};
}

bool names_a_clip(const Job& job) {
    const auto is_many = [](const Output& output) {
        return io::numbered(std::filesystem::path(output.path).filename(), 0) ||
               (io::is_video_name(output.path) && !output.is_piped_array());
    };
    return std::ranges::any_of(job.sources, io::is_clip, &File::path) ||
           std::ranges::any_of(job.outputs, is_many);
}

ClipPlan::ClipPlan(const Arguments& arguments, const Job& job)
    : skip_existing(arguments.has("--skip-existing")) {
    arguments.forbid({"--timing-json"}, "a single pair");
    const auto frames = arguments.pair("--frames", ':', "A:B", Domain::integers(0, no_end), true);
    if (frames)
        std::tie(first_step, end_step) = *frames;
    if (first_step >= end_step)
        refuse("--frames A:B takes the frames from A to B - 1, so '", arguments.text("--frames"),
               "' takes none");
    for (const Output& output : job.outputs)
        if (frames && skip_existing && output.path != "-" && io::is_video_name(output.path))
            refuse(output.path,
                   ": --skip-existing cannot tell which --frames a video holds; leave it out, and "
                   "give each part's video its own name");
}

std::pair<std::size_t, std::size_t> ClipPlan::results_of(std::size_t step) const {
    if (factor == 0)
        return {step, step + 1};
    return {step == 0 ? 0 : step * factor + 1, (step + 1) * factor + 1};
}

ClipRun::ClipRun(const Job& job, const ClipPlan& plan)
    : job_(job), plan_(plan), input_(job.sources, plan.colour, plan.needs == Needs::one_frame ? 1 : 2),
      output_(job, plan.skip_existing, input_.files(),
              at_rate(input_.first_clip().format(), plan.frame_rate)),
      frames_(input_.reads_pictures() ? worker_count() : 2), expected_(job.device.frames_in_flight),
      savings_(writes_only_arrays(job) ? 1 : worker_count()) {
    recycle_frame_memory();
    // Refuses now, and not half way through, an output that would overwrite a later frame.
    const std::size_t end = std::min(plan.end_step, input_.files().size());
    for (std::size_t number = plan.results_of(plan.first_step).first;
         number < plan.results_of(end - 1).second; ++number)
        output_.files_for(number);
}

bool ClipRun::wants(std::size_t step) const {
    if (step < plan_.first_step || step >= plan_.end_step)
        return false;
    for (auto [number, end] = plan_.results_of(step); number < end; ++number)
        if (plan_.chained || !output_.is_done(number))
            return true;
    return false;
}

void ClipRun::read_frames(const std::stop_token& stop) {
    // Step n needs the frames from n - before to n + after.
    const std::size_t before = plan_.needs == Needs::four_frames ? 1 : 0;
    const std::size_t after = plan_.needs == Needs::one_frame ? 0 : before + 1;
    // A video's frame costs one read, which is less than starting a thread.
    const std::launch policy = input_.reads_pictures() ? std::launch::async : std::launch::deferred;
    for (bool follows = false; frames_read_ < plan_.end_step + after; ++frames_read_) {
        const std::size_t number = frames_read_;
        const FoundFrames found = reading_.time([&] { return input_.next(stop); });
        bool needed = found.empty() || (number == 0 && plan_.needs == Needs::one_frame);
        for (std::size_t step = number - std::min(number, after); step <= number + before; ++step)
            needed = needed || wants(step);
        const auto decode = [this, number, follows, found] {
            return ClipFrame{number, follows, decoding_.time([&] { return load(found); })};
        };
        if ((needed && !frames_.push(std::async(policy, decode))) || found.empty())
            return;
        follows = needed;
    }
}

void ClipRun::submit_frames(const std::function<void(const ClipFrame&)>& submit,
                            const std::stop_token& stop) {
    std::pair<std::string, Size> last;
    for (std::optional<std::future<ClipFrame>> next; (next = frames_.pop()) && !stop.stop_requested();) {
        const ClipFrame frame = next->get();
        if (plan_.needs != Needs::one_frame && !frame.pictures.empty()) {
            const Picture& picture = frame.pictures[0];
            if (frame.follows)
                require_same_size(last.first, last.second, picture.name, picture.view.size);
            last = {picture.name, picture.view.size};
        }
        submit(frame);
    }
}

void ClipRun::expect(std::size_t step, std::size_t number) {
    if (!expected_.push({step, number, wants(step)}))
        frames_.close();
}

void ClipRun::collect_results(const std::function<Results()>& collect) {
    std::map<Finding::Code, std::string> last_said;
    while (const std::optional<Expected> next = expected_.pop()) {
        Results results = computing_.time(collect);
        for (Finding& finding : results.findings)
            place_in_clip(finding, next->step);
        std::erase_if(results.findings, [&](const Finding& finding) {
            return std::exchange(last_said[finding.code], finding.text) == finding.text;
        });
        print_findings(results.findings);
        if (!next->wanted)
            continue;
        const auto save_files = [this, results, files = output_.files_for(next->number)] {
            return saving_.time([&] {
                for (const Output& file : files)
                    save(file, results, job_.encoding);
                std::vector<Image> pictures(output_.videos.size());
                for (std::size_t i = 0; i < pictures.size(); ++i)
                    pictures[i] = job_.encoding.picture_of((results.*output_.videos[i].file.array).image());
                return pictures;
            });
        };
        const std::launch policy = writes_only_arrays(job_) ? std::launch::deferred : std::launch::async;
        if (!savings_.push({next->number, output_.piped_array ? std::optional(results) : std::nullopt,
                            std::async(policy, save_files)}))
            return;
    }
}

void ClipRun::write_in_order() {
    const std::size_t first = plan_.results_of(plan_.first_step).first;
    const std::size_t frames = input_.first_clip().frame_count().value_or(ClipPlan::no_end + 1);
    const std::size_t end =
        std::min(plan_.end_step, plan_.needs == Needs::one_frame || frames == 0 ? frames : frames - 1);
    Progress progress(end < ClipPlan::no_end && end > plan_.first_step
                          ? std::optional(plan_.results_of(end - 1).second - first)
                          : std::nullopt);
    std::size_t last = 0;
    while (std::optional<Saving> saving = savings_.pop()) {
        const std::vector<Image> pictures = saving->pictures.get();
        encoding_.time([&] {
            for (std::size_t i = 0; i < pictures.size(); ++i)
                output_.videos[i].writer.write(pictures[i]);
            if (saving->results)
                save(output_.piped_array, *saving->results, job_.encoding);
        });
        last = saving->number;
        progress.advance(last + 1 - first);
    }
    written_ = {progress.made(), last, progress.rate()};
}

void ClipRun::run(const Engine& engine, const std::function<void(const ClipFrame&)>& submit,
                  const std::function<Results()>& collect) {
    input_.read_into(engine);
    catch_interruptions();
    std::stop_source stop;
    std::future<void> reader = start_stage([&] { read_frames(stop.get_token()); }, frames_);
    std::future<void> submitter =
        start_stage([&] { submit_frames(submit, stop.get_token()); }, frames_, expected_);
    std::future<void> collector = start_stage([&] { collect_results(collect); }, expected_, savings_);
    std::future<void> writer = start_stage([&] { write_in_order(); }, savings_);

    while (writer.wait_for(10ms) == std::future_status::timeout && caught_signal == 0) {
    }
    stop.request_stop();
    if (std::ranges::count(job_.outputs, "-", &Output::path) > 0 &&
        writer.wait_for(patience_with_pipe) == std::future_status::timeout)
        std::raise(caught_signal);
    // The later a stage, the earlier the frame at which it failed.
    const std::array stages{&writer, &collector, &submitter, &reader};
    std::ranges::for_each(stages, &std::future<void>::wait);
    if (caught_signal != 0)
        throw Interrupted{caught_signal};
    try {
        std::ranges::for_each(stages, &std::future<void>::get);
    } catch (...) {
        report_losses();
        throw;
    }

    input_.warn_of_damage();
    if (frames_read_ <= plan_.first_step + (plan_.needs == Needs::one_frame ? 0 : 1))
        return print_warning(
            join("the clip ends before --frames ", plan_.first_step, ":, so there is nothing to do"));
    for (ClipOutput::Video& video : output_.videos)
        video.writer.finish();
    if (job_.print_timing && written_.count > 0)
        print_timing();
}

void ClipRun::report_losses() const {
    std::string lost;
    for (const ClipOutput::Video& video : output_.videos)
        if (video.file.path != "-")
            lost += (lost.empty() ? "" : ", like ") + video.file.path + (lost.empty() ? "" : ",");
    if (!lost.empty())
        print_warning(lost + " was not written, as a video is kept only when it is whole; "
                             "numbered pictures, or --frames, keep the part before an error");
    else if (plan_.needs == Needs::four_frames && written_.count > 0)
        print_warning(join("the slow motion stops at the input's frame ", written_.last_number / plan_.factor,
                           ", as each interval needs the frame that follows it too"));
}

void ClipRun::print_timing() const {
    const auto row = [&](const char* stage, const Stopwatch& watch, bool fans_out = false) {
        std::cerr << std::left << std::setw(8) << stage << std::right << std::setw(9)
                  << 1000 * watch.seconds() / static_cast<double>(written_.count) << " ms a frame"
                  << (fans_out ? join(", about ", worker_count(), " at once\n") : "\n");
    };
    std::cerr << std::fixed << std::setprecision(2);
    row("read", reading_);
    row("decode", decoding_, input_.reads_pictures());
    row("gpu", computing_);
    row("save", saving_, !writes_only_arrays(job_));
    row("encode", encoding_);
    std::cerr << written_.count << " frames, " << written_.per_second << " a second\n";
}

} // namespace parallax::tools
