// Judging a stereo pair by its row match and its survey.
#pragma once

#include <parallax/engine.hpp>

namespace parallax::engine {

/// Whether pictures that the rig would warp have plainly been rectified already.
bool warping_spoils(RowAlignment given, RowAlignment warped, Size size);

/// The range that an automatic one becomes.
DisparityRange fitted_range(const StereoOptions& options, const RangeSurvey& survey);
/// What a survey is to measure `out_of_range` against.
DisparityRange surveyed_range(const StereoOptions& options);

/// These add their findings to a result whose other members are set.
void judge_cameras(StereoResult& result, Size size, const std::optional<StereoCameras>& cameras,
                   bool wants_depth);
void judge_range(StereoResult& result, const StereoOptions& options, const RangeSurvey& survey);

Finding low_memory_finding(std::size_t memory_limit);
Finding skipped_network_finding();
Finding alignment_finding(RowAlignment before, bool was_aligned);
Finding margins_finding();
/// From what `count_guesses` wrote.
Finding guess_finding(std::span<const float> counts, Size size);

} // namespace parallax::engine
