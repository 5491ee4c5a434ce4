#include "cli/clip_job.hpp"

#include "cli/progress.hpp"
#include "cli/report.hpp"
#include "common/text.hpp"

#include <malloc.h>

#include <algorithm>
#include <csignal>
#include <iomanip>
#include <iostream>
#include <thread>

namespace parallax::tools {
namespace {

constexpr std::size_t no_end = 1'000'000'000;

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

/// Frames under way on each side of the GPU.
std::size_t frames_in_flight() {
    return std::clamp(std::thread::hardware_concurrency() / 2, 2U, 8U);
}

std::pair<std::size_t, std::size_t> chosen_frames(const Arguments& arguments) {
    if (!arguments.has("--frames"))
        return {0, no_end};
    const std::string& text = arguments.text("--frames");
    const Arguments whole({{"--frames", join(text.starts_with(':') ? "0" : "", text,
                                             text.ends_with(':') ? join(no_end) : "")}});
    const auto [first, end] = whole.pair("--frames", ':', "A:B", Domain::integers(0, no_end)).value();
    if (first >= end)
        refuse("--frames A:B takes the frames from A to B - 1, so '", text, "' takes none");
    return {first, end};
}

io::VideoFormat at_rate(io::VideoFormat format, std::optional<io::Ratio> rate) {
    format.frame_rate = rate.value_or(format.frame_rate);
    return format;
}

/// Whether the files of the pattern `output` would count as frames of `source`.
bool joins_frames(const std::filesystem::path& output, bool is_picture, const std::filesystem::path& source) {
    namespace fs = std::filesystem;
    std::error_code error;
    const fs::path folder = fs::absolute(output, error).parent_path();
    if (fs::exists(source, error))
        return is_picture && fs::equivalent(folder, source, error);
    // With a number too long to be padded.
    const std::optional<fs::path> name = io::numbered(source.filename(), no_end);
    return name && name == io::numbered(output.filename(), no_end) &&
           fs::equivalent(folder, fs::absolute(source, error).parent_path(), error);
}

/// They would be taken for frames by the next run, and by the other parts of this one.
void keep_pictures_out_of_inputs(const Arguments& arguments, const ClipPlan& plan) {
    for (const Output& output : plan.outputs) {
        const auto has = [&](const char* extension) {
            return has_extension(arguments, output.option, extension);
        };
        for (const std::string& source : plan.sources)
            if (arguments.has(output.option) &&
                joins_frames(arguments.text(output.option), has(".png") || has(".ppm") || has(".pfm"),
                             arguments.text(source)))
                refuse(output.option, " would put pictures among the input's frames in ",
                       arguments.text(source), "; choose another folder");
    }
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

bool is_clip_job(const Arguments& arguments, const std::vector<std::string>& sources,
                 const std::vector<Output>& outputs, const FlagGroup& options) {
    const auto is_clip = [&](const std::string& source) { return io::is_clip(arguments.text(source)); };
    const auto is_many = [&](const Output& output) {
        return arguments.has(output.option) &&
               (io::numbered(std::filesystem::path(arguments.text(output.option)).filename(), 0) ||
                io::is_video_name(arguments.text(output.option)));
    };
    const bool clip = std::ranges::any_of(sources, is_clip) || std::ranges::any_of(outputs, is_many);
    for (const Flag& option : options.flags)
        arguments.allow_only_if(clip, option.name, "a clip");
    return clip;
}

ClipJob::ClipJob(const Arguments& arguments, ClipPlan plan)
    : arguments_(arguments), plan_(std::move(plan)), range_(chosen_frames(arguments)),
      input_(arguments, plan_.sources, plan_.pairing, plan_.colour),
      output_(arguments, plan_.outputs, input_.files(), at_rate(input_.format(), plan_.frame_rate)),
      units_(frames_in_flight()), savings_(frames_in_flight()) {
    recycle_frame_memory();
    check_before_starting();
}

void ClipJob::check_before_starting() const {
    arguments_.forbid("--timing-json", "a single pair");
    keep_pictures_out_of_inputs(arguments_, plan_);
    // Refuses now, and not half way through, an output that would overwrite a later frame.
    const std::size_t end = std::min(range_.second, input_.files().size());
    for (std::size_t number = outputs_of(range_.first).first; end > 0 && number < outputs_of(end - 1).second;
         ++number)
        output_.for_frame(number);
}

std::pair<std::size_t, std::size_t> ClipJob::outputs_of(std::size_t unit) const {
    if (plan_.factor == 0)
        return {unit, unit + 1};
    return {unit == 0 ? 0 : unit * plan_.factor + 1, (unit + 1) * plan_.factor + 1};
}

bool ClipJob::is_wanted(std::size_t unit) const {
    for (auto [number, end] = outputs_of(unit); number < end; ++number)
        if (plan_.chained || !output_.is_done(number))
            return true;
    return false;
}

void ClipJob::read_units(const std::stop_token& stop) {
    for (std::size_t index = range_.first; index < range_.second && input_.advance_to(index, stop); ++index) {
        ++units_reached_;
        if (is_wanted(index) && !units_.push(input_.take()))
            return;
    }
}

void ClipJob::emit(std::size_t number, Save save) {
    auto work = [this, save = std::move(save), files = output_.for_frame(number)] {
        return saving_.time([&] { return save(files, output_.video() != nullptr); });
    };
    waiting_.time([&] {
        if (!savings_.push({number, std::async(std::launch::async, std::move(work))}))
            units_.close();
    });
}

void ClipJob::finish_outputs() {
    std::size_t next = outputs_of(range_.first).first;
    std::optional<std::size_t> total;
    if (const std::size_t end = std::min(range_.second, input_.unit_count().value_or(no_end));
        end < no_end && end > range_.first)
        total = outputs_of(end - 1).second - next;
    Progress progress(total);
    while (std::optional<Saving> saving = savings_.pop()) {
        const Image picture = saving->picture.get();
        if (io::VideoWriter* video = output_.video())
            encoding_.time([&] { video->write(picture); });
        progress.advance(saving->number - std::exchange(next, saving->number + 1));
    }
    frames_made_ = progress.made();
    rate_ = progress.rate();
}

void ClipJob::run(const std::function<void(const Unit&)>& process) {
    catch_interruptions();
    std::stop_source stop;
    // Each stage closes its channels however it ends, which ends the others.
    std::array<std::exception_ptr, 3> failures;
    const auto stage = [](std::exception_ptr& failure, auto work, auto&... channels) {
        try {
            work();
        } catch (...) {
            failure = std::current_exception();
        }
        (channels.close(), ...);
    };
    {
        const std::jthread watcher([&](const std::stop_token& finished) {
            while (!finished.stop_requested() && caught_signal == 0)
                std::this_thread::sleep_for(std::chrono::milliseconds(10));
            stop.request_stop();
        });
        const std::jthread reader([&] {
            stage(
                failures[2], [&] { read_units(stop.get_token()); }, units_);
        });
        const std::jthread writer([&] {
            stage(
                failures[0], [&] { finish_outputs(); }, savings_, units_);
            stop.request_stop();
        });
        const auto work = [&] {
            for (std::optional<std::future<Unit>> next; !stop.stop_requested() && (next = units_.pop());)
                working_.time([&, unit = next->get()] {
                    process(unit);
                    last_processed_ = unit.index;
                });
        };
        stage(failures[1], work, savings_, units_);
        stop.request_stop();
    }
    // Savings that a failure left behind read the device's memory, so they must end before it does.
    while (savings_.pop()) {
    }
    if (caught_signal != 0)
        throw Interrupted{caught_signal};
    for (const std::exception_ptr& failure : failures)
        if (failure) {
            report_losses(failures[0] != nullptr);
            std::rethrow_exception(failure);
        }

    input_.warn_of_damage();
    if (units_reached_ == 0)
        return print_warning(join("the clip ends before --frames ", arguments_.text("--frames"),
                                  ", so there is nothing to do"));
    if (io::VideoWriter* video = output_.video())
        video->finish();
    if (arguments_.has("--timing") && frames_made_ > 0)
        print_timing();
}

void ClipJob::report_losses(bool saving_failed) const {
    if (const std::filesystem::path& video = output_.video_path(); !video.empty() && video != "-")
        print_warning(join(video.string(), " was not written, as a video is kept only when it is whole; "
                                           "numbered pictures, or --frames, keep the part before an error"));
    else if (plan_.pairing == Pairing::consecutive_in_context && last_processed_ && !saving_failed)
        print_warning(join("the slow motion stops at the input's frame ", *last_processed_ + 1,
                           ", as each interval needs the frame that follows it too"));
}

void ClipJob::print_timing() const {
    const auto row = [&](const char* stage, double seconds, std::size_t threads) {
        std::cerr << std::left << std::setw(8) << stage << std::right << std::setw(9)
                  << 1000 * seconds / static_cast<double>(frames_made_) << " ms a frame"
                  << (threads > 1 ? join(", about ", threads, " at once\n") : "\n");
    };
    std::cerr << std::fixed << std::setprecision(2);
    row("read", input_.reading.seconds(), 1);
    row("decode", input_.decoding.seconds(), frames_in_flight());
    row("gpu", working_.seconds() - waiting_.seconds(), 1);
    row("save", saving_.seconds(), frames_in_flight());
    row("encode", encoding_.seconds(), 1);
    std::cerr << frames_made_ << " frames, " << rate_ << " a second\n";
}

} // namespace parallax::tools
