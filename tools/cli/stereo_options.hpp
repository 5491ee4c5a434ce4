// The disparity range of a pair.
#pragma once

#include "cli/command.hpp"

#include <parallax/stereo.hpp>

namespace parallax::tools {

inline constexpr int max_disparities = 2048;

/// What a pipeline takes until a RangeChoice gives it a range.
StereoOptions with_fixed_range(StereoOptions options);

/// Returns whether it warned.
bool warn_if_swapped(const RangeSurvey& survey);

/// --min-disparity and --disparities, each of which may be left to a survey.
class RangeChoice {
public:
    explicit RangeChoice(const StereoOptions& options);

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
