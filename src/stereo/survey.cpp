#include "stereo/survey.hpp"

#include "stereo/matcher.hpp"

#include <cmath>
#include <vector>

namespace parallax::stereo {
namespace {

constexpr Size largest_copy{256, 512};
// The share of matches at either end that may be mistakes.
constexpr float outlier_share = 0.002F;
// With matches at less than this share of the points, the range is a guess.
constexpr float least_matched_share = 0.02F;
// Below this a point is a hole, or has nothing along its row to be matched by.
constexpr float least_confidence = 0.02F;
// Among so many disparities, noise finds some at which it correlates less well than this.
constexpr float least_correlation = 0.6F;
constexpr std::size_t least_memory = std::size_t{12} << 20;

/// Strict: a wrong match would widen the range, while a missing one is made up for by the margin.
StereoOptions coarse_options(int width, std::size_t memory_limit) {
    StereoOptions options;
    options.memory_limit = std::max(memory_limit, least_memory);
    options.range = {-width / 2, width / 2 + ceil_div(3 * width, 4)};
    options.matcher =
        VolumeMatcher{.cost = CensusCost{{5, 5}}, .optimiser = SemiGlobalMatching{{0.4F, 3, 30}, 4}};
    options.selection = {.uniqueness = 0.25F};
    options.refinement = {.consistency = ConsistencyCheck{1}, .speckle = SpeckleRemoval{60, 1}};
    return options;
}

/// What is added at one end of a range: a share of the range, and some pixels of the reduced copies.
struct Margin {
    float share;
    float coarse_pixels;
};

/// Small near objects vanish from the copies, so the margin is wider at the near end.
DisparityRange range_around(float low, float high, int factor) {
    constexpr Margin far_end{0.05F, 2};
    constexpr Margin near_end{0.15F, 3};
    const auto coarse_pixel = static_cast<float>(factor);
    const float far_margin = far_end.share * (high - low) + far_end.coarse_pixels * coarse_pixel;
    const float near_margin = near_end.share * (high - low) + near_end.coarse_pixels * coarse_pixel;
    const int last = static_cast<int>(std::ceil(high + near_margin));
    const int first = low > -coarse_pixel ? 0 : static_cast<int>(std::floor(low - far_margin));
    // A volume is padded to 16 cells anyway.
    const int count = ceil_div(std::max(last - first + 1, 1), 16) * 16;
    if (count <= max_count)
        return {first, count};
    return {std::max(first, static_cast<int>(0.5F * (low + high)) - max_count / 2), max_count};
}

/// In the pair's pixels. At one side is a band that the other camera mostly cannot see. What is found there
/// is often the likeness of something else, so it is left out.
std::vector<float> trusted_matches(const CoarseSamples& coarse) {
    const auto matches_between = [&](int first, int end) {
        std::vector<float> matches;
        matches.reserve(coarse.size.area());
        for (int y = 0; y < coarse.size.height; ++y)
            for (int i = y * coarse.size.width + first; i < y * coarse.size.width + end; ++i)
                if (coarse.confidence[i] > least_confidence)
                    matches.push_back(coarse.disparities[i] * static_cast<float>(coarse.factor));
        return matches;
    };
    const int width = coarse.size.width;
    std::vector<float> all = matches_between(0, width);
    if (all.empty())
        return all;
    const auto median = all.begin() + std::ssize(all) / 2;
    std::ranges::nth_element(all, median);
    const int band = static_cast<int>(*median) / coarse.factor;
    return matches_between(std::max(band, 0), width + std::min(band, 0));
}

} // namespace

CoarseMatch match_coarsely(gpu::Dispatcher& gpu, const Pair& pair, std::size_t memory_limit) {
    const Size size = pair.left.size;
    const int factor =
        std::max(ceil_div(size.width, largest_copy.width), ceil_div(size.height, largest_copy.height));
    const auto left = make_guide(gpu, pair.left, factor);
    const auto right = make_guide(gpu, pair.right, factor);
    CoarseMatch match{gpu.texture(GL_R32F, left.size), gpu.texture(GL_R32F, left.size), factor};
    estimate(gpu, coarse_options(left.size.width, memory_limit),
             {{left, imaging::Input::colour}, {right, imaging::Input::colour}}, match.disparities,
             match.confidence, {.least_correlation = least_correlation});
    return match;
}

RangeSurvey summarise(const CoarseSamples& coarse, DisparityRange searched) {
    const int factor = coarse.factor;
    const auto coarse_pixel = static_cast<float>(factor);
    const std::vector<float> matches = trusted_matches(coarse);
    const auto total = static_cast<float>(matches.size());
    const float matched = total / static_cast<float>(coarse.size.area());
    if (matched < least_matched_share) {
        const float quarter_width = 0.25F * coarse_pixel * static_cast<float>(coarse.size.width);
        return {.range = range_around(0, quarter_width, factor), .matched = matched};
    }

    const auto share_below = [&](float limit) {
        return static_cast<float>(
                   std::ranges::count_if(matches, [&](float match) { return match < limit; })) /
               total;
    };
    const auto outliers = static_cast<std::size_t>(outlier_share * total);
    std::vector<float> extremes(outliers + 1);
    const float low = std::ranges::partial_sort_copy(matches, extremes).out[-1];
    const float high = std::ranges::partial_sort_copy(matches, extremes, std::greater()).out[-1];
    const auto first = static_cast<float>(searched.minimum);
    const auto last = static_cast<float>(searched.minimum + searched.count - 1);
    return {.range = range_around(low, high, factor),
            .matched = matched,
            .negative = share_below(-0.5F * coarse_pixel),
            .out_of_range = share_below(first - coarse_pixel) + 1 - share_below(last + coarse_pixel)};
}

} // namespace parallax::stereo
