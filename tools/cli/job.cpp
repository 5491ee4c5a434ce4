#include "cli/job.hpp"

#include "cli/report.hpp"
#include "common/text.hpp"

#include <algorithm>
#include <chrono>
#include <future>
#include <iostream>

namespace parallax::tools {
namespace {

Engine open_device(const EngineOptions& options) try { return Engine(options); } catch (const Error& error) {
    throw error.kind() == Error::Kind::invalid_argument
        ? Error(error.kind(), join("--device: ", error.what()))
        : error;
}

Engine with_warning_of_software(const Engine& engine, const EngineOptions& options) {
    if (!options.device && engine.info().software)
        print_warning("no GPU offers OpenGL 4.5, so this runs slowly in software, on " +
                      engine.info().renderer);
    return engine;
}

/// Before the name's number, as in flow_x_%05d.jpg, or else at its end.
std::string with_axis(const std::filesystem::path& path, char axis) {
    std::string stem = path.stem().string();
    const std::size_t number = io::numbered(stem, 0) ? stem.rfind('%') : stem.rfind(stem_placeholder);
    stem.insert(std::min(number, stem.size()),
                number == std::string::npos ? join('_', axis) : join(axis, '_'));
    return (path.parent_path() / (stem + path.extension().string())).string();
}

/// Each flow that goes to a .jpg or .png becomes two outputs.
std::vector<Output> in_components(const std::vector<Output>& outputs) {
    std::vector<Output> split;
    for (const Output& output : outputs) {
        if (output.content != io::Content::flow ||
            !(output.has_extension(".jpg") || output.has_extension(".jpeg") ||
              output.has_extension(".png"))) {
            split.push_back(output);
            continue;
        }
        for (const int component : {0, 1})
            split.push_back({{output.flag, with_axis(output.path, "xy"[component])},
                             output.content,
                             output.array,
                             component});
    }
    if (split.size() == outputs.size())
        forbid("--bound", "flow that goes to a .jpg or .png");
    return split;
}

const Engine* shared_engine = nullptr;

} // namespace

FlagGroup device_flags() {
    return {"Device",
            {{"--device", "N", "The GPU, as 'parallax info' numbers them [0]"},
             {"--core-only", "", "Use nothing beyond OpenGL 4.5: slower, for suspect drivers"}}};
}

EngineOptions chosen_device(const Arguments& arguments) {
    return {.device = arguments.value<int>("--device", Domain::integers(0, 999)),
            .core_only = arguments.has("--core-only")};
}

FlagGroup timing_flags() {
    return {"Timing",
            {{"--timing", "", "Print where the GPU's time goes in warmed-up runs"},
             {"--timing-json", "FILE", "Write the same tree as JSON"}}};
}

Job::Job(const Arguments& arguments, std::vector<File> pictures_or_clips, std::vector<Output> results)
    : label(arguments.has(clip_label) ? arguments.text(clip_label) + ": " : ""),
      sources(std::move(pictures_or_clips)), other_inputs(arguments.files("--calibration")),
      outputs(std::move(results)), encoding(arguments, outputs), device(chosen_device(arguments)),
      print_timing(arguments.has("--timing")), timing_json(arguments.file("--timing-json")),
      saved_options(arguments.file("--save-options")) {
    std::erase_if(sources, std::logical_not());
    std::erase_if(outputs, std::logical_not());
    other_inputs.push_back(arguments.file("--options"));
    if (sources.size() == 2 && std::ranges::none_of(sources, io::is_clip, &File::path))
        for (Output& output : outputs)
            output.path = replaced(output.path, stem_placeholder,
                                   std::filesystem::path(sources[0].path).stem().string());
    // With a label, it may be a part of the clip's own name.
    for (const Output& output : outputs)
        if (label.empty() &&
            std::filesystem::path(output.path).parent_path().string().find(stem_placeholder) !=
                std::string::npos)
            refuse(output.flag, ": ", stem_placeholder, " must be in the file's name, not in a folder's");
    if (const auto bound = arguments.value<float>("--bound", Domain::reals(0.001, io::max_side))) {
        encoding.bound = *bound;
        outputs = in_components(outputs);
    }
    if (std::ranges::count(outputs, "-", &Output::path) > 1)
        refuse("standard output can take only one of the outputs");
    for (const File& file : {saved_options, other_inputs.back()})
        if (file.path == "-")
            refuse(file.flag, " takes a file's name, not -");
    if (std::ranges::none_of(outputs, &Output::is_compressed_video))
        arguments.forbid({"--codec", "--quality"}, "a compressed video: .mp4, .mov, .mkv, .webm or .avi");
    compression = {arguments.text("--codec"), arguments.value<int>("--quality", Domain::integers(1, 100))};
}

bool Job::writes(std::string_view flag) const {
    return std::ranges::count(outputs, flag, &Output::flag) > 0;
}

void Job::require_any_of(const std::vector<std::string>& flags) const {
    if (std::ranges::any_of(flags, [&](const std::string& flag) { return writes(flag); }))
        return;
    std::string others;
    for (const std::string& flag : std::span(flags).subspan(1))
        others += (others.empty() ? "" : " or ") + flag;
    refuse(flags.front(), " is required, unless there is ", others);
}

void Job::check(std::vector<Output> files) const {
    std::vector<File> inputs = sources;
    inputs.insert(inputs.end(), other_inputs.begin(), other_inputs.end());
    files.insert(files.end(),
                 {{timing_json, io::Content::text, nullptr}, {saved_options, io::Content::text, nullptr}});
    check_files(inputs, files);
}

Engine Job::start(const std::function<void()>& load) const {
    check(outputs);
    for (const Output& output : outputs)
        if (const std::string hint = io::pattern_hint(output.path); !hint.empty())
            print_warning(join(output.path, " is no pattern, and is the file's own name", hint));
    std::future<Engine> opening = std::async(std::launch::async, open_device, device);
    load(); // A bad input is reported in preference to anything about the device.
    return with_warning_of_software(opening.get(), device);
}

void Job::run(const std::function<Results(TimingDetail)>& compute) const {
    const bool timed = print_timing || timing_json;
    const Results results = compute(timed ? TimingDetail::passes : TimingDetail::off);
    print_findings(results.findings);
    if (timed) {
        // In a single run the GPU is still raising its clocks, and now and then waits for the host.
        const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(250);
        std::vector<Timing> trees;
        while (trees.empty() || std::chrono::steady_clock::now() < end)
            trees.push_back(compute(TimingDetail::passes).timing.value());
        const Timing tree = median(trees);
        if (print_timing)
            (std::ranges::any_of(outputs, &Output::is_piped_array) ? std::cerr : std::cout)
                << to_string(tree) << std::flush;
        if (timing_json)
            io::write_text(timing_json.path, to_json(tree));
    }
    for (const Output& output : outputs)
        save(output, results, encoding);
}

Engine open_engine(const EngineOptions& options) {
    return shared_engine ? *shared_engine : with_warning_of_software(open_device(options), options);
}

SharedEngine::SharedEngine(const EngineOptions& options) : engine_(open_engine(options)) {
    shared_engine = &engine_;
}

SharedEngine::~SharedEngine() {
    shared_engine = nullptr;
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Timing median(const std::vector<Timing>& trees) {
    std::vector<double> times(trees.size());
    std::ranges::transform(trees, times.begin(), &Timing::milliseconds);
    Timing result{trees.front().name, median(times)};
    std::vector<Timing> children(trees.size());
    for (std::size_t i = 0; i < trees.front().children.size(); ++i) {
        std::ranges::transform(trees, children.begin(),
                               [&](const Timing& tree) { return tree.children.at(i); });
        result.children.push_back(median(children));
    }
    return result;
}

} // namespace parallax::tools
