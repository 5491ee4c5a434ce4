#include "cli/clip_run.hpp"
#include "cli/points_file.hpp"
#include "cli/tuning.hpp"
#include "common/text.hpp"

#include <array>
#include <charconv>
#include <iostream>

namespace parallax::tools {
namespace {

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

std::string track_clip(ClipRun& clip, const Engine& engine, TrackStream& stream, const Picture& first,
                       std::size_t first_number) {
    std::string table = "frame,id,x,y,visible\n";
    const auto submit = [&](const ClipFrame& frame) {
        if (frame.pictures.empty() || !clip.wants(frame.number))
            return;
        const Picture& picture = frame.pictures[0];
        require_same_size(first.name, first.view.size, picture.name, picture.view.size);
        stream.submit(picture.view);
        clip.expect(frame.number, frame.number);
    };
    std::size_t number = first_number;
    clip.run(engine, submit, [&] {
        const TrackResult result = stream.collect().value();
        append_rows(table, number, result.points);
        return Results(number++ == first_number ? Report(result) : Report());
    });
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

    ClipPlan plan(arguments, job);
    plan.needs = ClipPlan::Needs::one_frame;
    plan.colour = io::ClipReader::Colour::not_needed;
    plan.chained = true;
    ClipInput input = plan.open(job);
    job.other_inputs.push_back(points_file);
    for (const std::filesystem::path& frame : input.files())
        job.other_inputs.push_back({"CLIP", frame.string()});
    const bool is_piped = output.path == "-";
    job.check(is_piped ? std::vector<Output>() : std::vector{output});
    const Picture first = load(input.opening(0)).front();
    std::vector<Point> points =
        spacing ? grid_points(first.view.size, *spacing) : read_points(points_file.path, first.view.size);

    ClipRun clip(job, plan, std::move(input));
    const Engine engine = open_engine(job.device);
    TrackStream stream(engine, std::move(points), options);
    const std::string table = track_clip(clip, engine, stream, first, plan.first_step);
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
         {"--grid", "N", "In place of --points: one every N pixels"},
         frames_flag()}};
    return {"track",
            "Follow points through a clip",
            FlagGroups{files} + option_flags<FlowOptions>() + device_flags(),
            {"parallax track clip.mp4 --points points.csv -o tracks.csv",
             "parallax track frames/ --grid 16 -o tracks.csv"},
            run_track};
}

} // namespace parallax::tools
