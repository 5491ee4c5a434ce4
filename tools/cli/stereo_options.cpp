#include "cli/stereo_options.hpp"

#include "cli/report.hpp"
#include "common/text.hpp"

#include <algorithm>
#include <cmath>

namespace parallax::tools {
namespace {

/// The share of points that a survey must match to be believed.
constexpr float enough_matched = 0.1F;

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

StereoOptions with_fixed_range(StereoOptions options) {
    options.automatic_range = false;
    return options;
}

bool warn_if_swapped(const RangeSurvey& survey) {
    const bool swapped = survey.matched >= enough_matched && survey.negative > 0.8F;
    if (swapped)
        print_warning("the disparities are negative, so the left and right images are probably swapped");
    return swapped;
}

RangeChoice::RangeChoice(const StereoOptions& options) {
    if (!options.automatic_range || options.keep_minimum)
        minimum_ = options.range.minimum;
    if (!options.automatic_range)
        count_ = options.range.count;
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
