#include "cli/stereo_options.hpp"

#include "cli/report.hpp"
#include "cli/tuning.hpp"
#include "common/stereo_parameters.hpp"

#include <cmath>
#include <map>

namespace parallax::tools {
namespace {

/// The share of points that a survey must match to be believed.
constexpr float enough_matched = 0.1F;

std::size_t parse_memory_limit(const std::string& text) {
    static const std::map<std::string, int> shifts{{"", 20},  {"M", 20},  {"MB", 20}, {"MiB", 20},
                                                   {"G", 30}, {"GB", 30}, {"GiB", 30}};
    const std::size_t digits = std::min(text.find_first_not_of("-+.0123456789"), text.size());
    const auto shift = shifts.find(text.substr(digits));
    if (shift == shifts.end())
        reject("--memory-limit takes a number of MiB, or a size such as 512M or 2G, not '", text, "'");
    const double number = reals(0, 1 << 20).parse("--memory-limit", text.substr(0, digits));
    return static_cast<std::size_t>(std::ldexp(number, shift->second));
}

StereoOptions chosen_method(const Arguments& arguments) {
    const Preset preset = chosen_preset(arguments);
    const auto method =
        arguments.value<StereoMethod>("--method", stereo_methods()).value_or(StereoMethod::sgm);
    if (method == StereoMethod::sgm)
        return StereoOptions(preset);
    if (preset != Preset::balanced)
        reject("--preset ", arguments.text("--preset"),
               " is a setting of sgm, so it cannot go with --method ", arguments.text("--method"));
    return StereoOptions(method);
}

std::string refinement_words() {
    std::string words;
    for (const auto& stage : refinement_switches())
        words += (words.empty() ? "" : ", ") + stage.flag;
    return words;
}

void switch_refinements(StereoOptions& options, const std::string& list) {
    std::vector<std::string> words;
    std::istringstream stream(list + ',');
    for (std::string word; list != "none" && std::getline(stream, word, ',');) {
        if (std::ranges::count(refinement_switches(), word, &Parameter<StereoOptions>::flag) == 0)
            reject("--refine takes none, or some of ", refinement_words(), " with commas between; not '",
                   word, "'");
        words.push_back(word);
    }
    for (const auto& stage : refinement_switches())
        stage.set(options, std::ranges::count(words, stage.flag) > 0 ? 1 : 0);
}

std::string spell(DisparityRange range) {
    return join(range.minimum, " to ", range.minimum + range.count - 1);
}

std::string flags_for(DisparityRange range) {
    return join(range.minimum != 0 ? join("--min-disparity ", range.minimum, ' ') : "", "--disparities ",
                range.count);
}

/// `expects_negative` is whether the user asked for negative disparities.
void warn_of_mismatch(const RangeSurvey& survey, DisparityRange range, bool expects_negative) {
    if (survey.matched < enough_matched)
        print_warning("few points of the two images match; they may be featureless, unrelated, not rectified "
                      "or too far apart");
    else if ((expects_negative || !warn_if_swapped(survey)) && survey.out_of_range > 0.02F)
        print_warning(join("about ", std::lround(100 * survey.out_of_range),
                           " % of the scene lies beyond the disparity range ", spell(range), "; try ",
                           flags_for(survey.range)));
}

} // namespace

OptionGroup matching_options() {
    return tuning_options(
        "Matching",
        {preset_option(),
         {"--method", "NAME",
          stereo_methods().describe() + " [sgm]; each has its own defaults for the flags below"},
         {"--min-disparity", "N", "The first disparity to try, which may be negative [0, or auto's]"},
         {"--disparities", "N", "How many to try: 1 to 2048, or auto for a coarse match to tell [auto]"},
         {"--memory-limit", "SIZE", "Most GPU scratch, in MiB or as 2G; more is worked in bands [4G]"}},
        matcher_parameters(), StereoOptions());
}

OptionGroup refinement_options(const std::string& defaults, const Refinement& parameters) {
    StereoOptions all_on;
    all_on.refinement = parameters;
    for (const auto& stage : refinement_switches())
        stage.set(all_on, 1);
    return tuning_options(
        "Refinement",
        {{"--refine", "LIST",
          join("none, or some of ", refinement_words(), ", which run in that order [", defaults, "]")}},
        refinement_parameters(), all_on);
}

StereoOptions with_chosen_refinement(StereoOptions options, const Arguments& arguments) {
    if (arguments.has("--refine"))
        switch_refinements(options, arguments.text("--refine"));
    for (const auto& row : refinement_parameters())
        arguments.allow_only_if(row.get(options).has_value(), row.flag, "its refinement in --refine");
    return tuned(options, refinement_parameters(), arguments);
}

StereoOptions chosen_stereo_options(const Arguments& arguments) {
    StereoOptions options = tuned(chosen_method(arguments), matcher_parameters(), arguments);
    if (arguments.has("--memory-limit"))
        options.memory_limit = parse_memory_limit(arguments.text("--memory-limit"));
    return with_chosen_refinement(options, arguments);
}

bool warn_if_swapped(const RangeSurvey& survey) {
    const bool swapped = survey.matched >= enough_matched && survey.negative > 0.8F;
    if (swapped)
        print_warning("the disparities are negative, so the left and right images are probably swapped");
    return swapped;
}

RangeChoice::RangeChoice(const Arguments& arguments)
    : minimum_(arguments.value<int>("--min-disparity", first_disparities())),
      count_(arguments.value<int>("--disparities", integers(1, max_disparities, {{"auto", 0}}))) {
    if (count_ == 0)
        count_.reset();
}

DisparityRange RangeChoice::fitted_to(const RangeSurvey& survey) const {
    const int minimum = minimum_.value_or(survey.range.minimum);
    return {minimum, std::clamp(survey.range.minimum + survey.range.count - minimum, 16, max_disparities)};
}

void RangeChoice::follow(StereoPipeline& pipeline, TextureView left, TextureView right) const {
    if (count_)
        return;
    StereoOptions options = pipeline.options();
    options.range = fitted_to(pipeline.survey(left, right));
    pipeline.set_options(options);
}

void RangeChoice::apply(StereoPipeline& pipeline, TextureView left, TextureView right,
                        bool opens_clip) const {
    StereoOptions options = pipeline.options();
    options.range = {minimum_.value_or(0), count_.value_or(max_disparities)};
    pipeline.set_options(options);
    RangeSurvey survey = pipeline.survey(left, right);
    if (!count_) {
        options.range = fitted_to(survey);
        pipeline.set_options(options);
        print_note(join(minimum_ ? "chose" : "found", " disparities ", spell(options.range), " (",
                        flags_for(options.range), ')',
                        opens_clip ? " for the first frame; each frame gets its own range" : ""));
        if (!minimum_)
            survey.out_of_range = 0;
    }
    warn_of_mismatch(survey, options.range, minimum_.value_or(0) < 0);
}

} // namespace parallax::tools
