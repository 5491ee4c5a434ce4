// From flags to StereoOptions, for every command that finds or refines disparity.
#pragma once

#include "cli/command.hpp"

#include <parallax/stereo.hpp>

namespace parallax::tools {

OptionGroup matching_options();
/// For the help: `defaults` says what --refine is when absent, and `parameters` has the other defaults.
OptionGroup refinement_options(const std::string& defaults, const Refinement& parameters);

/// Everything but the range, which may need a look at the images: see RangeChoice.
StereoOptions chosen_stereo_options(const Arguments& arguments);
/// `options` with --refine and the refinements' parameters.
StereoOptions with_chosen_refinement(StereoOptions options, const Arguments& arguments);

/// Returns whether it warned.
bool warn_if_swapped(const RangeSurvey& survey);

/// --min-disparity and --disparities, each of which may be left to a survey.
class RangeChoice {
public:
    explicit RangeChoice(const Arguments& arguments);

    /// Surveys the pair and gives the pipeline its range. Reports a range that it found, and warns of one
    /// that does not suit the pair.
    void apply(StereoPipeline& pipeline, TextureView left, TextureView right, bool opens_clip = false) const;
    /// For each frame of a clip after that: the same without a word, and no survey if the count is fixed.
    void follow(StereoPipeline& pipeline, TextureView left, TextureView right) const;

private:
    DisparityRange fitted_to(const RangeSurvey& survey) const;

    std::optional<int> minimum_;
    std::optional<int> count_;
};

} // namespace parallax::tools
