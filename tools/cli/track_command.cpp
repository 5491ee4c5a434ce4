#include "cli/clip_input.hpp"
#include "cli/job.hpp"
#include "cli/points_file.hpp"
#include "cli/progress.hpp"
#include "cli/report.hpp"
#include "cli/tuning.hpp"
#include "common/text.hpp"

#include <array>
#include <charconv>
#include <future>
#include <iostream>

namespace parallax::tools {
namespace {

/// How many frames are being decoded while one is tracked.
constexpr std::size_t frames_ahead = 4;

std::string to_thousandths(float value) {
    std::array<char, 64> digits{};
    return {
        digits.data(),
        std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::fixed, 3).ptr};
}

void append_rows(std::string& table, std::size_t frame, const std::vector<TrackedPoint>& points) {
    for (std::size_t id = 0; const TrackedPoint& point : points)
        table += std::to_string(frame) + ',' + std::to_string(id++) + ',' + to_thousandths(point.x) + ',' +
                 to_thousandths(point.y) + (point.visible ? ",1\n" : ",0\n");
}

std::string track_clip(ClipInput& input, TrackStream& stream, const Picture& first) {
    std::string table = "frame,id,x,y,visible\n";
    Progress progress(input.first_clip().frame_count());
    const auto collect = [&] {
        const TrackResult result = stream.collect().value();
        if (progress.made() == 0)
            print_findings(result.findings);
        append_rows(table, progress.made(), result.points);
        progress.advance(progress.made() + 1);
    };
    std::deque<std::future<std::vector<Picture>>> decoding;
    const auto submit = [&] {
        const Picture picture = decoding.front().get().front();
        decoding.pop_front();
        require_same_size(first.name, first.view.size, picture.name, picture.view.size);
        stream.submit(picture.view);
        if (stream.pending() > 2)
            collect();
    };
    const std::launch policy = input.reads_pictures() ? std::launch::async : std::launch::deferred;
    for (FoundFrames found; !(found = input.next({})).empty();) {
        decoding.push_back(std::async(policy, load, found));
        if (decoding.size() > frames_ahead)
            submit();
    }
    while (!decoding.empty())
        submit();
    while (stream.pending() > 0)
        collect();
    return table;
}

void run_track(const Arguments& arguments) {
    const Output output{arguments.file("--output"), io::Content::text, nullptr};
    Job job(arguments, {arguments.file("CLIP")}, {});
    const auto options = chosen_options<FlowOptions>(arguments);
    const File points_file = arguments.file("--points");
    const std::optional<int> spacing = arguments.value<int>("--grid", Domain::integers(1, io::max_side));
    if (static_cast<bool>(points_file) == spacing.has_value())
        refuse("give either --points or --grid");

    ClipInput input(job.sources, io::ClipReader::Colour::not_needed, 1);
    job.other_inputs.push_back(points_file);
    for (const std::filesystem::path& frame : input.files())
        job.other_inputs.push_back({"CLIP", frame});
    const bool is_piped = output.path == "-";
    job.check(is_piped ? std::vector<Output>() : std::vector{output});
    const Picture first = load(input.opening(0)).front();
    std::vector<Point> points =
        spacing ? grid_points(first.view.size, *spacing) : read_points(points_file.path, first.view.size);

    const Engine engine = open_engine(job.device);
    input.read_into(engine);
    TrackStream stream(engine, std::move(points), options);
    const std::string table = track_clip(input, stream, first);
    input.warn_of_damage();
    if (is_piped)
        std::cout << table;
    else
        io::write_text(output.path, table);
    job.save_options(options);
}

} // namespace

Command track_command() {
    const FlagGroup files{
        "Files",
        {{"CLIP", "", "A video, a folder, a pattern such as %04d.png, or - for standard input", true},
         {"--output", "FILE", "CSV with the columns frame,id,x,y,visible; - for standard output", true, "-o"},
         {"--points", "FILE", "CSV with the columns x and y, in pixels of the first frame"},
         {"--grid", "N", "In place of --points: one every N pixels"}}};
    return {"track",
            "Follow points through a clip",
            FlagGroups{files} + option_flags<FlowOptions>() + device_flags(),
            {"parallax track clip.mp4 --points points.csv -o tracks.csv",
             "parallax track frames/ --grid 16 -o tracks.csv"},
            run_track};
}

} // namespace parallax::tools
