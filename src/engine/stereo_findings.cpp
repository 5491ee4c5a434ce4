#include "engine/stereo_findings.hpp"

#include "camera/screening.hpp"
#include "core/fail.hpp"
#include "stereo/stages.hpp"

#include <cmath>
#include <iomanip>

namespace parallax::engine {
namespace {

using Code = Finding::Code;

// Fewer matched corners say nothing of the rows.
constexpr int enough_corners = 20;
// Shares of the survey's points.
constexpr float enough_matched = 0.1F;
constexpr float mostly_negative = 0.8F;
constexpr float tolerated_out_of_range = 0.02F;

constexpr int least_automatic_count = 16;

/// In pixels. Larger pictures show the same calibration's faults in more of them.
float tolerated_row_error(Size size) {
    constexpr float columns_per_pixel_of_error = 1500;
    return std::max(1.0F, static_cast<float>(size.width) / columns_per_pixel_of_error);
}

std::string spell(DisparityRange range) {
    return concat(range.minimum, " to ", range.minimum + range.count - 1);
}

} // namespace

// A mild lens can leave the rows lined up both ways, and then the calibration is believed.
bool warping_spoils(RowAlignment given, RowAlignment warped, Size size) {
    constexpr float well_within_tolerance = 0.7F;
    constexpr float noise_in_pixels = 0.3F;
    return given.matches >= enough_corners &&
           given.error < well_within_tolerance * tolerated_row_error(size) &&
           (warped.matches < enough_corners || warped.error > 2 * given.error + noise_in_pixels);
}

DisparityRange fitted_range(const StereoOptions& options, const RangeSurvey& survey) {
    const int minimum = options.keep_minimum ? options.range.minimum : survey.range.minimum;
    return {minimum, std::clamp(survey.range.minimum + survey.range.count - minimum, least_automatic_count,
                                stereo::max_count)};
}

DisparityRange surveyed_range(const StereoOptions& options) {
    return {options.range.minimum, options.automatic_range ? stereo::max_count : options.range.count};
}

void judge_cameras(StereoResult& result, Size size, const std::optional<StereoCameras>& cameras,
                   bool wants_depth) {
    const RowAlignment rows = result.alignment.value();
    const bool skipped_rig = cameras && cameras->rig.needs_rectifying() && !result.warped;
    if (skipped_rig && !cameras->rectified)
        result.findings.push_back(
            {Code::already_rectified,
             true,
             "the rows line up as they are, and would not after warping, so the pictures are "
             "taken as rectified already",
             {{"row_error", rows.error}}});
    if (skipped_rig && cameras->rectification_derived && wants_depth) {
        const double focal_length = cameras->rig.left.ideal.fx;
        result.findings.push_back(
            {Code::assumed_rectification,
             true,
             concat("the calibration has only R and T, so depth rests on the focal length of ", focal_length,
                    " px that parallax's own rectification gives, and may be wrong if another program "
                    "rectified the "
                    "pictures; add its R1, R2, P1 and P2"),
             {{"focal_length", focal_length}}});
    }
    if (rows.matches >= enough_corners && rows.error > tolerated_row_error(size))
        result.findings.push_back(
            {Code::unrectified,
             true,
             concat(
                 "the pair looks unrectified: its rows are about ", std::fixed, std::setprecision(1),
                 rows.error, " px apart",
                 result.warped
                     ? " even with the calibration; left and right may be swapped, or it is for other cameras"
                     : ""),
             {{"row_error", rows.error}}});
}

void judge_range(StereoResult& result, const StereoOptions& options, const RangeSurvey& survey) {
    const bool minimum_is_given = !options.automatic_range || options.keep_minimum;
    if (options.automatic_range)
        result.findings.push_back(
            {Code::range_found,
             false,
             concat(minimum_is_given ? "chose" : "found", " disparities ", spell(result.range)),
             {{"minimum", result.range.minimum}, {"count", result.range.count}}});
    const bool expects_negative = minimum_is_given && options.range.minimum < 0;
    if (survey.matched < enough_matched)
        result.findings.push_back(
            {Code::few_matches,
             true,
             "few points of the two images match; they may be featureless, unrelated, not "
             "rectified or too far apart",
             {{"share", survey.matched}}});
    else if (survey.negative > mostly_negative && !expects_negative)
        result.findings.push_back(
            {Code::swapped,
             true,
             "the disparities are negative, so the left and right images are probably swapped",
             {{"share", survey.negative}}});
    else if (survey.out_of_range > tolerated_out_of_range && minimum_is_given)
        result.findings.push_back(
            {Code::out_of_range,
             true,
             concat("about ", std::lround(100 * survey.out_of_range),
                    " % of the scene lies beyond the disparity range ", spell(result.range)),
             {{"share", survey.out_of_range},
              {"minimum", survey.range.minimum},
              {"count", survey.range.count}}});
}

Finding low_memory_finding(std::size_t memory_limit) {
    return {
        Code::low_memory,
        false,
        concat("the GPU was short of memory, so the pair was matched within ", memory_limit >> 20, " MiB"),
        {{"memory_limit", static_cast<double>(memory_limit)}}};
}

Finding skipped_network_finding() {
    return {Code::unrefined, true,
            "the learned refinement is skipped, since the memory limit has no room for it"};
}

Finding alignment_finding(RowAlignment before, bool was_aligned) {
    return {Code::aligned,
            !was_aligned,
            was_aligned ? concat("aligned the rows, which were about ", std::fixed, std::setprecision(1),
                                 before.error, " px apart")
                        : "too few corners of the two images agree for their rows to be aligned, so they are "
                          "left as they are",
            {{"row_error", before.error}}};
}

Finding margins_finding() {
    return {.code = Code::margins,
            .text =
                "the pictures have black margins, as rectification leaves, and nothing is measured there"};
}

Finding guess_finding(std::span<const float> counts, Size size) {
    double known = 0;
    double guessed = 0;
    for (std::size_t i = 0; i < counts.size(); i += 2) {
        known += counts[i];
        guessed += counts[i + 1];
    }
    const double share = guessed / std::max(known, 1.0);
    const double without = 1 - known / static_cast<double>(size.area());
    const long percent_without = std::lround(100 * without);
    return {Code::guessed,
            false,
            concat(std::lround(100 * share), " % of the depth is guessed, with a confidence under ",
                   camera::measured_confidence,
                   percent_without > 0 ? concat(", and ", percent_without, " % of the pixels have no depth")
                                       : ""),
            {{"share", share}, {"unknown", without}}};
}

} // namespace parallax::engine
