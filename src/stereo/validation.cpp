// The limits of every option, as stereo_stages.hpp states them.
#include "core/fail.hpp"
#include "stereo/stages.hpp"

namespace parallax {
namespace {

void require_window(std::string_view name, int side, int low, int high) {
    if (side < low || side > high || side % 2 == 0)
        refuse(name, " must be odd and from ", low, " to ", high, ", not ", side);
}

void require_share(std::string_view name, float share) {
    require_range(name, share, 0.0F, 1.0F);
}

void require_level(std::string_view name, float level) {
    require_range(name, level, 1.0F, 255.0F);
}

void require_sigma(std::string_view name, float sigma) {
    require_range(name, sigma, 0.5F, 1000.0F);
}

void check(std::monostate) {}

void check(const ColourCost& cost) {
    require_level("the cost's limit", cost.limit);
}

void check(const ColourGradientCost& cost) {
    require_level("colour_limit", cost.colour_limit);
    require_level("gradient_limit", cost.gradient_limit);
    require_share("gradient_share", cost.gradient_share);
}

void check(const BirchfieldTomasiCost& cost) {
    require_level("the cost's limit", cost.limit);
}

void check(const CensusCost& cost) {
    require_window("the census width", cost.window.width, 1, 15);
    require_window("the census height", cost.window.height, 1, 15);
    if (cost.window.area() < 3 || cost.window.area() > 65)
        refuse("the census window must have 3 to 65 pixels, but ", cost.window, " has ", cost.window.area());
}

void check(const CensusColourCost& cost) {
    check(cost.census);
    check(cost.colour);
    require_share("census_share", cost.census_share);
}

void check(const BoxAggregation& box) {
    require_window("the window", box.window, 3, 63);
}

void check(const GuidedAggregation& guided) {
    require_window("the window", guided.window, 3, 63);
    require_sigma("colour_sigma", guided.colour_sigma);
}

template <class Support>
requires std::same_as<Support, BilateralAggregation> || std::same_as<Support, AdaptiveAggregation>
void check(const Support& support) {
    require_window("the window", support.window, 3, 63);
    require_sigma("distance_sigma", support.distance_sigma);
    require_sigma("colour_sigma", support.colour_sigma);
}

void check(const Smoothness& smoothness) {
    require_range("jump_penalty", smoothness.jump_penalty, 0.02F, 5.0F);
    require_range("step_penalty, which cannot exceed jump_penalty,", smoothness.step_penalty, 0.0F,
                  smoothness.jump_penalty);
    require_range("edge_contrast", smoothness.edge_contrast, 0.5F, 10000.0F);
}

void check(const SemiGlobalMatching& sgm) {
    check(sgm.smoothness);
    if (sgm.paths != 4 && sgm.paths != 8)
        refuse("the paths must be 4 or 8, not ", sgm.paths);
}

void check(const BeliefPropagation& bp) {
    check(bp.smoothness);
    require_range("the levels", bp.levels, 1, 8);
    require_range("the iterations", bp.iterations, 2, 64);
    if (bp.message_scale == 0)
        return;
    if (bp.messages != BeliefPropagation::Messages::u16)
        refuse("message_scale is only for 16-bit messages");
    require_range("message_scale, which must not overflow 16 bits at jump_penalty,", bp.message_scale, 1.0F,
                  stereo::largest_message_scale(bp));
}

void check(const VolumeMatcher& matcher) {
    const auto check_choice = [](const auto& choice) { check(choice); };
    std::visit(check_choice, matcher.cost);
    std::visit(check_choice, matcher.aggregation);
    std::visit(check_choice, matcher.optimiser);
    require_range("the stride", matcher.stride, 1, 2);
    if (matcher.diagonal_pooling && matcher.stride == 1)
        refuse("diagonal_pooling, which the fast preset turns on, must be off without a stride of 2");
    if (matcher.stride > 1 && std::holds_alternative<AdaptiveAggregation>(matcher.aggregation))
        refuse("adaptive support weights (asw) need a stride of 1, since they weigh the right image's pixels "
               "too");
}

void check(const BlockMatcher& matcher) {
    require_window("the window", matcher.window, 3, 51);
    require_range("the cap", matcher.cap, 1, 63);
    require_range("texture_threshold", matcher.texture_threshold, 0, 100000);
}

void check(const Refinement& refinement) {
    if (refinement.consistency)
        require_range("the consistency tolerance", refinement.consistency->tolerance, 0.0F, 64.0F);
    if (refinement.speckle) {
        require_range("the speckle area", refinement.speckle->area, 1, 1000000);
        require_range("the speckle tolerance", refinement.speckle->tolerance, 0.0F, 64.0F);
    }
    if (refinement.planes) {
        require_range("the plane radius", refinement.planes->radius, 2, 128);
        require_sigma("the plane sigma", refinement.planes->colour_sigma);
        require_range("the plane tolerance", refinement.planes->tolerance, 0.1F, 16.0F);
        require_range("the plane iterations", refinement.planes->iterations, 1, 8);
    }
    if (refinement.median) {
        require_window("the median window", refinement.median->window, 3, 25);
        require_sigma("the median sigma", refinement.median->colour_sigma);
    }
    if (const auto& filter = refinement.bilateral) {
        require_window("the filter window", filter->window, 3, 63);
        require_range("the filter iterations", filter->iterations, 1, 16);
        require_sigma("the filter sigma", filter->colour_sigma);
        require_share("the filter edge share", filter->edge_share);
        require_share("the filter limit share", filter->limit_share);
    }
}

} // namespace

void StereoOptions::validate() const {
    require_range("the minimum disparity", range.minimum, -16384, 16384);
    require_range("the count of disparities", range.count, 1, stereo::max_count);
    std::visit([](const auto& choice) { check(choice); }, matcher);
    require_share("the uniqueness", selection.uniqueness);
    check(refinement);
}

} // namespace parallax
