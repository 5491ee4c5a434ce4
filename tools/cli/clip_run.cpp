#include "cli/clip_run.hpp"

#include "cli/progress.hpp"
#include "cli/report.hpp"
#include "common/text.hpp"
#include "os/program.hpp"

#include <algorithm>
#include <iomanip>
#include <iostream>

namespace parallax::tools {
namespace {

using namespace std::chrono_literals;
using Needs = ClipPlan::Needs;

/// How long a signal waits for whoever reads a pipe.
constexpr auto patience_with_pipe = 500ms;

/// Whether a reader can hold it up for ever.
bool may_stall(const Output& output) {
    std::error_code error;
    return output.path == "-" || std::filesystem::is_other(output.path, error);
}

/// Holds a job back until those beside it leave room, so that many large clips take no more memory than one.
class Room {
public:
    explicit Room(std::size_t pixels) : pixels_(pixels) {
        constexpr std::size_t most_pixels = 2 * 1920 * 1080;
        std::unique_lock lock(mutex);
        freed.wait(lock, [&] { return taken == 0 || taken + pixels <= most_pixels; });
        taken += pixels;
    }
    Room(const Room&) = delete;
    Room& operator=(const Room&) = delete;
    ~Room() {
        const std::lock_guard lock(mutex);
        taken -= pixels_;
        freed.notify_all();
    }

private:
    static inline std::mutex mutex;
    static inline std::condition_variable freed;
    static inline std::size_t taken = 0;
    std::size_t pixels_;
};

bool writes_only_arrays(const Job& job) {
    return std::ranges::all_of(job.outputs, &Output::is_piped_array);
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

std::size_t worker_count() {
    return std::clamp(std::thread::hardware_concurrency() / 2, 2U, 8U);
}

ClipRun::ClipRun(const Job& job, const ClipPlan& plan, ClipInput input)
    : job_(job), plan_(plan), input_(std::move(input)),
      output_(job, plan.skip_existing, plan.provenance, input_,
              plan.video_format.value_or(input_.first_clip().format()),
              plan.most_results(input_.first_clip())),
      frame_count_(input_.first_clip().frame_count()), frames_(decodes_slowly() ? worker_count() : 2),
      expected_(job.device.frames_in_flight), savings_(writes_only_arrays(job) ? 1 : worker_count()) {
    os::recycle_large_blocks();
    // Refuses now, and not half way through, an output that would overwrite a later frame.
    const std::size_t end = std::min(plan.end_step, input_.files().size());
    for (std::size_t number = plan.results_of(plan.first_step).first;
         plan.knows_results() && number < plan.results_of(end - 1).second; ++number)
        output_.files_for(number);
}

bool ClipRun::wants(std::size_t step) const {
    if (step < plan_.first_step || step >= plan_.end_step)
        return false;
    if (!plan_.knows_results())
        return !output_.is_done();
    for (auto [number, end] = plan_.results_of(step); number < end; ++number)
        if (wants(step, number))
            return true;
    return false;
}

bool ClipRun::wants(std::size_t step, std::size_t number) const {
    return step >= plan_.first_step && step < plan_.end_step && (plan_.chained || !output_.is_done(number));
}

std::optional<YuvFormat> ClipRun::start_video(Size size, io::VideoWriter::Sound sound) {
    if (output_.videos.empty())
        return std::nullopt;
    ClipOutput::Video& video = output_.videos.front();
    video.takes_planes = true;
    video.writer.accompany(input_.first_clip(), sound);
    return video.writer.planes_for(size);
}

void ClipRun::keep_sound() {
    using enum io::VideoWriter::Sound;
    for (ClipOutput::Video& video : output_.videos)
        video.writer.accompany(input_.first_clip(),
                               plan_.end_step < ClipPlan::no_end ? copied_in_part : copied);
}

void ClipRun::warn_of_losses(const FrameView& first) const {
    if (const std::string& path = job_.outputs[0].path; !io::is_video_name(path))
        for (const std::string& loss : input_.first_clip().losses_in_pictures())
            print_warning(join(path, ": ", loss));
    if (!output_.videos.empty() && first.format != SampleFormat::u8 && plan_.video_format.value().bits == 8)
        print_warning("the video gets 8 bits of these deeper pictures; with --codec it gets as many as "
                      "that codec has");
}

std::size_t ClipRun::frames_before() const {
    return plan_.retiming ? plan_.retiming->reach() : 0;
}

std::size_t ClipRun::frames_after() const {
    return plan_.needs == Needs::one_frame ? 0 : frames_before() + plan_.gap;
}

bool ClipRun::needs(std::size_t frame) const {
    for (std::size_t step = frame - std::min(frame, frames_after()); step <= frame + frames_before(); ++step)
        if (wants(step))
            return true;
    return plan_.reference || (frame == 0 && plan_.needs == Needs::one_frame);
}

std::size_t ClipRun::first_needed_frame() const {
    std::size_t step = plan_.first_step;
    // Two clips are read through, so that a difference in their lengths shows.
    while (job_.sources.size() == 1 && !output_.is_done() && step + 1 < plan_.end_step && !wants(step))
        ++step;
    return step - std::min(step, frames_before());
}

void ClipRun::read_frames(const std::stop_token& stop) {
    // A video's frame costs one read, which is less than starting a thread.
    const std::launch policy = decodes_slowly() ? std::launch::async : std::launch::deferred;
    const std::size_t first_needed = first_needed_frame();
    const io::Ratio stated_rate = input_.first_clip().format().frame_rate;
    const double time_scale = value_of(stated_rate) / value_of(plan_.clip_rate.value_or(stated_rate));
    double end_time = 0;
    const std::size_t end = std::max(plan_.end_step + frames_after(), plan_.reference.value_or(0) + 1);
    for (bool follows = false; frames_read_ < end; ++frames_read_) {
        if (frames_read_ < first_needed && !needs(frames_read_)) {
            reading_.time([&] { input_.skip_to(frames_read_ = first_needed); });
            follows = false;
        }
        const std::size_t number = frames_read_;
        const FoundFrames found = reading_.time([&] { return input_.next(stop); });
        const bool needed = found.empty() || needs(number);
        const double time = found.empty() ? end_time : found[0].time * time_scale;
        end_time = found.empty() ? time : time + found[0].duration * time_scale;
        const auto decode = [this, number, follows, found, time] {
            return ClipFrame{number, follows, decoding_.time([&] { return load(found); }), time};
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
        times_[frame.number] = frame.time;
        submit(frame);
    }
}

void ClipRun::expect(std::size_t step, std::size_t number, std::optional<double> time) {
    times_.erase(times_.begin(), times_.lower_bound(step));
    if (!time)
        time = times_.at(step);
    if (!expected_.push({step, number, wants(step, number), *time * plan_.slowdown}))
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
        for (Finding& finding : results.findings)
            finding.text.insert(0, job_.label);
        print_findings(results.findings);
        if (!next->wanted)
            continue;
        const bool is_planes = !output_.videos.empty() && output_.videos[0].takes_planes;
        const auto save_files = [this, is_planes, results, files = output_.files_for(next->number)] {
            return saving_.time([&] {
                for (const Output& file : files) {
                    save(file, results, job_.encoding);
                    output_.record_settings(file);
                }
                std::vector<Image> pictures(is_planes ? 0 : output_.videos.size());
                for (std::size_t i = 0; i < pictures.size(); ++i)
                    pictures[i] = job_.encoding.picture_of((results.*output_.videos[i].file.array).image());
                return pictures;
            });
        };
        const std::launch policy =
            writes_only_arrays(job_) || is_planes ? std::launch::deferred : std::launch::async;
        if (!savings_.push({*next,
                            output_.piped_array || is_planes || !output_.stacks.empty()
                                ? std::optional(results)
                                : std::nullopt,
                            std::async(policy, save_files)}))
            return;
    }
}

std::pair<std::size_t, std::optional<std::size_t>> ClipRun::span_of_results(const Expected& first) const {
    const std::size_t frames = frame_count_.value_or(ClipPlan::no_end + 1);
    const std::size_t end = std::min(
        plan_.end_step, plan_.needs == Needs::one_frame ? frames : frames - std::min(frames, plan_.gap));
    const std::size_t start = plan_.knows_results() ? plan_.results_of(plan_.first_step).first : first.number;
    if (end >= ClipPlan::no_end || end <= plan_.first_step)
        return {start, std::nullopt};
    if (plan_.knows_results())
        return {start, plan_.results_of(end - 1).second};
    const io::Ratio rate = plan_.clip_rate.value_or(input_.first_clip().format().frame_rate);
    const double seconds = static_cast<double>(end + 1) / value_of(rate);
    return {start,
            std::max<std::size_t>(start + 1, std::llround(seconds * plan_.retiming.value().rate.value()))};
}

void ClipRun::write_in_order() {
    std::optional<Saving> saving = savings_.pop();
    if (!saving)
        return;
    const auto [first, end] = span_of_results(saving->result);
    Progress progress(end ? std::optional(*end - first) : std::nullopt, "frames", job_.label.empty());
    std::size_t last_step = 0;
    for (; saving; saving = savings_.pop()) {
        const std::vector<Image> pictures = saving->pictures.get();
        const double time = saving->result.time;
        encoding_.time([&] {
            for (std::size_t i = 0; ClipOutput::Video & video : output_.videos) {
                if (video.takes_planes)
                    video.writer.write_planes_at(time, saving->results.value().main.bytes());
                else
                    video.writer.write_at(time, pictures[i++]);
                video.warn_of_losses();
            }
            for (ClipOutput::Stack& stack : output_.stacks) {
                const Results& results = saving->results.value();
                const Image page = (results.*stack.file.array).image();
                stack.writer.write(results.main_is_picture ? page : job_.encoding.picture_of(page));
            }
            if (output_.piped_array)
                save(output_.piped_array, saving->results.value(), job_.encoding);
        });
        last_step = saving->result.step;
        progress.advance(saving->result.number + 1 - first);
    }
    written_ = {progress.made(), last_step, progress.rate()};
}

void ClipRun::run(const Engine& engine, const std::function<void(const ClipFrame&)>& submit,
                  const std::function<Results()>& collect) {
    const Room room(job_.label.empty() ? 0 : input_.opening(0)[0].load().view.size.area());
    input_.read_into(engine);
    os::catch_interruptions();
    std::stop_source stop;
    std::future<void> reader = start_stage([&] { read_frames(stop.get_token()); }, frames_);
    std::future<void> submitter =
        start_stage([&] { submit_frames(submit, stop.get_token()); }, frames_, expected_);
    std::future<void> collector = start_stage([&] { collect_results(collect); }, expected_, savings_);
    std::future<void> writer = start_stage([&] { write_in_order(); }, savings_);

    const auto wait_for = [&](const std::future<void>& work) {
        while (work.wait_for(10ms) == std::future_status::timeout && !os::was_interrupted()) {
        }
        stop.request_stop();
        if (std::ranges::any_of(job_.outputs, may_stall) &&
            work.wait_for(patience_with_pipe) == std::future_status::timeout)
            os::end_as_interrupted();
    };
    wait_for(writer);
    // The later a stage, the earlier the frame at which it failed.
    const std::array stages{&writer, &collector, &submitter, &reader};
    std::ranges::for_each(stages, &std::future<void>::wait);
    if (os::was_interrupted())
        throw Interrupted();
    try {
        std::ranges::for_each(stages, &std::future<void>::get);
    } catch (...) {
        report_losses();
        throw;
    }

    input_.warn_of_damage();
    if (frames_read_ <= plan_.first_step + (plan_.needs == Needs::one_frame ? 0 : plan_.gap))
        return print_warning(join(job_.label, "the clip ends before --frames ", plan_.first_step,
                                  ":, so there is nothing to do"));
    if (written_.count == 0 && !(output_.videos.empty() && output_.stacks.empty()))
        return print_warning("no frame of the result lies within --frames, so there is nothing to do");
    for (ClipOutput::Video& video : output_.videos) {
        std::future<void> finishing = std::async(std::launch::async, [&] { video.writer.finish(); });
        wait_for(finishing);
        finishing.get();
        output_.record_settings(video.file);
    }
    for (ClipOutput::Stack& stack : output_.stacks) {
        stack.writer.finish();
        output_.record_settings(stack.file);
    }
    if (job_.print_timing && job_.label.empty() && written_.count > 0)
        print_timing();
}

void ClipRun::report_losses() const {
    std::string lost;
    for (const ClipOutput::Video& video : output_.videos)
        if (video.file.path != "-")
            lost += (lost.empty() ? "" : ", like ") + video.file.path + (lost.empty() ? "" : ",");
    for (const ClipOutput::Stack& stack : output_.stacks)
        print_warning(stack.file.path + " was not written, as it is kept only when it has all its pages");
    if (!lost.empty())
        print_warning(lost + " was not written, as a video is kept only when it is whole; "
                             "numbered pictures, or --frames, keep the part before an error");
    else if (plan_.needs == Needs::four_frames && written_.count > 0)
        print_warning(join(job_.label, "the slow motion stops at the input's frame ", written_.last_step + 1,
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
    row("decode", decoding_, decodes_slowly());
    row("gpu", computing_);
    row("save", saving_, !writes_only_arrays(job_));
    row("encode", encoding_);
    std::cerr << written_.count << " frames, " << written_.per_second << " a second\n";
}

} // namespace parallax::tools
