#include "viewer/study.hpp"

#include "cli/report.hpp"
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

/// With a frame's number before the extension, since the command line numbers every result of a clip.
std::string as_pattern(const std::filesystem::path& file) {
    std::string pattern;
    for (const char letter : (file.parent_path() / file.stem()).string())
        pattern.append(letter == '%' ? 2 : 1, letter);
    return pattern + "-%06d" + file.extension().string();
}

} // namespace

Study::Study(ViewerJob job)
    : job_(std::move(job)), engine_({.core_only = job_.core_only}), device_({.core_only = job_.core_only}),
      suggested_output_(job_.output.empty() ? unused_output() : "") {
    output = job_.output.empty() ? suggested_output_ : job_.output;
    compute();
    colours = result_->fitted_range();
}

bool Study::offers(Layer wanted) const {
    return wanted == Layer::error ? result_->scores.has_value() : wanted != Layer::between || is_flow();
}

void Study::go_to_pair(int index) {
    index = std::clamp(index, 0, pair_count() - 1);
    result_is_stale_ |= index != wanted_pair_;
    wanted_pair_ = index;
}

void Study::change(const Control& control, double value) {
    try {
        job_.options = changed(job_.options, control.option, value);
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

Results Study::estimate(const Pair& pair, TimingDetail detail) {
    const FrameView first = pair.stored[0].view;
    const FrameView second = pair.stored[1].view;
    if (is_flow())
        return engine_.flow({first, second}, std::get<FlowOptions>(job_.options),
                            {.confidence = true, .timing = detail});
    auto& options = std::get<StereoOptions>(job_.options);
    if (job_.rig && (!cameras_ || cameras_->rig.raw_size != first.size))
        cameras_ = job_.rig->cameras_of(job_.rig->read({first, second}));
    const bool calibrated = cameras_.has_value();
    const StereoResult result = engine_.stereo(
        {first, second}, options,
        {.confidence = true, .depth = calibrated, .pictures = calibrated, .timing = detail}, cameras_);
    if (options.automatic_range)
        print_findings(result.findings);
    options.range = result.range;
    options.automatic_range = options.keep_minimum = false;
    controls_ = controls_of(options);
    return result;
}

std::shared_ptr<const Pair> Study::load_pair() {
    std::optional<Pair> pair = job_.pairs.load(wanted_pair_);
    // A video has turned out shorter than it seemed, and its length is now known.
    if (!pair && pair_count() > 0)
        pair = job_.pairs.load(wanted_pair_ = playing ? 0 : pair_count() - 1);
    if (!pair)
        refuse("the video has too few frames");
    return std::make_shared<const Pair>(std::move(*pair));
}

void Study::interpolate() {
    const Pair& pair = *result_->pair;
    rendered_time_ = between_time;
    between_ = device_.upload(engine_
                                  .interpolate({pair.stored[0].view, pair.stored[1].view, between_time},
                                               std::get<FlowOptions>(result_->options),
                                               {.format = SampleFormat::u8, .full_range = true})
                                  .picture.image());
}

void Study::compute() {
    controls_ = controls_of(job_.options);
    const auto pair = result_ && loaded_pair_ == wanted_pair_ ? result_->pair : load_pair();
    // While playing, a run is as warm as it gets. Otherwise it compiles and allocates, and a second is timed.
    const Results results = estimate(*pair, playing ? TimingDetail::passes : TimingDetail::off);
    result_ = std::make_unique<Result>(device_, pair, job_.options, results,
                                       cameras_ ? cameras_->rig.second : Placement::right);
    timing_ = results.timing.value_or(timing_);
    timing_is_stale_ = !playing;
    loaded_pair_ = wanted_pair_;
    rendered_time_.reset();
    fault.clear();
    notice.clear();
}

bool Study::update() {
    if (playing)
        go_to_pair((wanted_pair_ + 1) % pair_count());
    try {
        if (std::exchange(result_is_stale_, false))
            compute();
        else if (fault.empty() && (std::exchange(timing_is_stale_, false) || live_timing))
            timing_ = estimate(*result_->pair, TimingDetail::passes).timing.value();
        if (layer == Layer::between && rendered_time_ != between_time)
            interpolate();
    } catch (const Error& error) {
        fault = error.what();
        playing = false;
    }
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
    case Layer::between:
        painter_.draw_picture(canvas, between_.view() ? between_ : result_->first);
        break;
    }
    if (arrows && is_flow())
        painter_.draw_arrows(canvas, result_->values, {.spacing = 32});
}

std::string Study::command_line() const {
    const Pair& pair = *result_->pair;
    std::vector<std::string> words{is_flow() ? "flow" : "stereo"};
    words.insert(words.end(), pair.sources.begin(), pair.sources.end());
    if (pair.frame)
        words.insert(words.end(), {"--frames", join(*pair.frame, ':', *pair.frame + 1)});
    words.insert(words.end(), {"-o", pair.frame ? as_pattern(output) : output});
    std::ranges::copy(flags_of(result_->options), std::back_inserter(words));
    words.insert(words.end(), job_.rig_words.begin(), job_.rig_words.end());
    if (job_.core_only)
        words.emplace_back("--core-only");
    std::string line = "parallax";
    for (const std::string& word : words)
        line += ' ' + shell_word(word);
    return line;
}

std::string Study::unused_output() const {
    return is_flow() ? unused_name("flow", ".flo") : unused_name("disparity", ".pfm");
}

void Study::check_output(const Output& file) const {
    std::vector<File> inputs = job_.pairs.files();
    if (job_.rig)
        for (const std::filesystem::path& path : job_.rig->files)
            inputs.push_back({"--calibration", path});
    if (!file)
        refuse("the file has no name");
    check_files(inputs, {file});
}

void Study::save_options() {
    try {
        const std::string path =
            job_.options_file.empty() ? unused_name("options", ".json") : job_.options_file;
        check_output({{"--save-options", path}, io::Content::text, nullptr});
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
        const Output file{
            {"--output", output}, is_flow() ? io::Content::flow : io::Content::disparity, nullptr};
        check_output(file);
        tools::save(file, result_->host_values, {});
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
