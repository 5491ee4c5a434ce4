#include "viewer/study.hpp"

#include "cli/files.hpp"
#include "cli/stereo_options.hpp"
#include "cli/tuning.hpp"
#include "common/text.hpp"

#include <algorithm>
#include <iostream>

namespace parallax::tools {
namespace {

std::string shell_word(const std::string& word) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) || std::string_view("-_./,:+=").find(letter) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain))
        return word;
    std::string quoted = "'";
    for (const char letter : word)
        quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
    return quoted + '\'';
}

std::string unused_name(std::string_view stem, std::string_view extension) {
    int number = 1;
    while (std::filesystem::exists(join(stem, '-', number, extension)))
        ++number;
    return join(stem, '-', number, extension);
}

} // namespace

Study::Study(Kind kind, PairList pairs, const Arguments& arguments)
    : kind_(kind), pairs_(std::move(pairs)), truth_scale_(chosen_scale(arguments, "--truth-scale")),
      core_only_(arguments.has("--core-only")), device_({.core_only = core_only_}),
      options_(is_flow() ? AnyOptions(chosen_options<FlowOptions>(arguments))
                         : chosen_options<StereoOptions>(arguments)),
      options_file_(arguments.has("--save-options") ? arguments.text("--save-options") : ""),
      suggested_output_(arguments.has("--output") ? "" : unused_output()) {
    output = arguments.has("--output") ? arguments.text("--output") : suggested_output_;
    compute();
    colours = result_->fitted_range();
}

void Study::go_to_pair(int index) {
    index = std::clamp(index, 0, pair_count() - 1);
    result_is_stale_ |= index != wanted_pair_;
    wanted_pair_ = index;
}

void Study::change(const Control& control, double value) {
    try {
        options_ = changed(options_, control.option, value);
        result_is_stale_ = true;
    } catch (const Error& error) {
        fault = error.what();
    }
}

void Study::cycle(const std::string& key) {
    for (const Control& control : controls_)
        if (control.option.key == key)
            change(control,
                   std::fmod(control.value + 1, static_cast<double>(control.option.domain.words.size())));
}

void Study::estimate(Result& result) {
    if (auto* stereo = std::get_if<StereoOptions>(&options_)) {
        stereo_.set_options(with_fixed_range(*stereo));
        if (stereo->automatic_range) {
            RangeChoice(*stereo).apply(stereo_, result.first, result.second);
            *stereo = stereo_.options();
            controls_ = controls_of(options_);
        }
        stereo_.run(result.first, result.second, {result.values, result.confidence});
    } else {
        flow_.set_options(std::get<FlowOptions>(options_));
        flow_.run(result.first, result.second, {.flow = result.values, .confidence = result.confidence});
    }
    result.options = options_;
}

void Study::compute() {
    controls_ = controls_of(options_);
    const int channels = is_flow() ? 2 : 1;
    auto pair = result_ && loaded_pair_ == wanted_pair_
                    ? result_->pair
                    : std::make_shared<const Pair>(pairs_.at(wanted_pair_), channels, truth_scale_);
    // While playing, a run is as warm as it gets. Otherwise it compiles and allocates, and a second is timed.
    device_.set_timing(playing ? TimingDetail::passes : TimingDetail::off);
    auto result = std::make_unique<Result>(device_, std::move(pair), channels);
    estimate(*result);
    result->download(device_);
    result_ = std::move(result);
    timing_is_stale_ = !playing;
    loaded_pair_ = wanted_pair_;
    fault.clear();
    notice.clear();
}

void Study::time_a_run() {
    device_.set_timing(TimingDetail::passes);
    estimate(*result_);
    device_.finish();
    timing_is_stale_ = false;
}

bool Study::update() {
    if (playing)
        go_to_pair((wanted_pair_ + 1) % pair_count());
    try {
        if (std::exchange(result_is_stale_, false))
            compute();
        else if (fault.empty() && (timing_is_stale_ || live_timing))
            time_a_run();
    } catch (const Error& error) {
        fault = error.what();
        playing = false;
    }
    for (Timing& tree : device_.collect_timings())
        timing_ = std::move(tree);
    return fault.empty() && (playing || live_timing || timing_is_stale_);
}

void Study::draw(const Canvas& canvas) {
    switch (layer) {
    case Layer::first:
        painter_.draw_picture(canvas, result_->first);
        break;
    case Layer::second:
        painter_.draw_picture(canvas, result_->second);
        break;
    case Layer::result:
        if (is_flow())
            painter_.draw_flow(canvas, result_->values, colours.high);
        else
            painter_.draw_disparity(canvas, result_->values, colours);
        break;
    case Layer::confidence:
        painter_.draw_confidence(canvas, result_->confidence);
        break;
    case Layer::warped:
        painter_.draw_picture(canvas, result_->warped(device_));
        break;
    case Layer::error:
        painter_.draw_picture(canvas, result_->errors(device_));
        break;
    }
    if (arrows && is_flow())
        painter_.draw_arrows(canvas, result_->values, {.spacing = 32});
}

std::string Study::command_line() const {
    const PairFiles& files = result_->pair->files;
    std::vector<std::string> words{is_flow() ? "flow" : "stereo", files.first, files.second, "-o", output};
    std::ranges::copy(flags_of(result_->options), std::back_inserter(words));
    if (core_only_)
        words.emplace_back("--core-only");
    std::string line = "parallax";
    for (const std::string& word : words)
        line += ' ' + shell_word(word);
    return line;
}

std::string Study::unused_output() const {
    return is_flow() ? unused_name("flow", ".flo") : unused_name("disparity", ".pfm");
}

void Study::check_output(const std::string& path, io::Content content) const {
    for (const PairFiles& files : pairs_)
        check_files(
            Arguments(
                {{"A", files.first}, {"B", files.second}, {"--truth", files.truth}, {"--output", path}}),
            {"A", "B", "--truth"}, {{"--output", content}});
}

void Study::save_options() {
    try {
        const std::string path = options_file_.empty() ? unused_name("options", ".json") : options_file_;
        check_output(path, io::Content::text);
        write_options(path, result_->options);
        notice = "Saved " + path;
        std::cout << notice << std::endl;
    } catch (const std::exception& error) {
        notice = join("Not saved: ", error.what());
        std::cerr << notice << '\n';
    }
}

void Study::save() {
    try {
        check_output(output, is_flow() ? io::Content::flow : io::Content::disparity);
        save_data(Arguments({{"--output", output}}), "--output", result_->host_values, {});
        std::cout << command_line() << std::endl;
        notice = "Saved " + output;
        if (output == suggested_output_)
            output = suggested_output_ = unused_output();
    } catch (const std::exception& error) {
        notice = join("Not saved: ", error.what());
        std::cerr << notice << '\n';
    }
}

} // namespace parallax::tools
