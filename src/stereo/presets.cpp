// The presets and methods. Each is one parameter set for all scenes.
#include "core/fail.hpp"

#include <parallax/stereo.hpp>

namespace parallax {
namespace {

constexpr CensusColourCost preset_cost{.census = {{7, 9}}, .colour = {40, 1.5F, 0.7F}, .census_share = 0.75F};
constexpr Refinement usual_refinement{ConsistencyCheck(), SpeckleRemoval{70, 0.75F}, OcclusionFill(),
                                      std::nullopt, WeightedMedian()};

constexpr SemiGlobalMatching preset_optimiser(Smoothness smoothness) {
    return {.smoothness = smoothness, .search = SemiGlobalMatching::Search::automatic};
}

} // namespace

StereoOptions::StereoOptions(Preset preset) : refinement(usual_refinement) {
    switch (preset) {
    case Preset::fast:
        matcher = VolumeMatcher{.cost = preset_cost,
                                .optimiser = preset_optimiser({0.29F, 2.5F, 9}),
                                .stride = 2,
                                .diagonal_pooling = true};
        refinement.speckle = {60, 1.5F};
        refinement.median.reset();
        return;
    case Preset::balanced:
        // Pooled costs are less noisy and the paths reach twice as far, which makes up for the coarser grid.
        matcher =
            VolumeMatcher{.cost = preset_cost, .optimiser = preset_optimiser({0.33F, 2.8F, 7}), .stride = 2};
        refinement.speckle = {62, 1.75F};
        refinement.median = {11, 6.7F};
        return;
    case Preset::best:
        // The plane fit does the smoothing, so the matcher can have a small window and keep its edges.
        matcher = VolumeMatcher{
            .cost = CensusColourCost{.census = {{5, 5}}, .colour = {40, 1.33F, 0.55F}, .census_share = 0.6F},
            .optimiser = preset_optimiser({0.52F, 4.5F, 8})};
        refinement.speckle = {58, 0.75F};
        refinement.planes = PlaneFit();
        refinement.median->window = 5;
        refinement.bilateral = DisparityBilateralFilter();
        learned = true;
        return;
    case Preset::precise:
        refuse("the preset precise is for flow alone");
    }
    refuse("there is no preset number ", static_cast<int>(preset));
}

StereoOptions::StereoOptions(StereoMethod method) : StereoOptions(Preset::balanced) {
    if (method != StereoMethod::sgm)
        refinement = usual_refinement;
    switch (method) {
    case StereoMethod::sgm:
        return;
    case StereoMethod::bm:
        matcher = BlockMatcher();
        selection.uniqueness = 0.05F;
        refinement.speckle = {45, 1};
        return;
    case StereoMethod::bp:
        matcher = VolumeMatcher{.optimiser = BeliefPropagation()};
        return;
    case StereoMethod::box:
        matcher = VolumeMatcher{.aggregation = BoxAggregation()};
        return;
    case StereoMethod::guided:
        matcher = VolumeMatcher{.aggregation = GuidedAggregation()};
        return;
    case StereoMethod::bilateral:
        matcher = VolumeMatcher{.aggregation = BilateralAggregation()};
        return;
    case StereoMethod::asw:
        matcher = VolumeMatcher{.aggregation = AdaptiveAggregation()};
        return;
    }
    refuse("there is no stereo method number ", static_cast<int>(method));
}

} // namespace parallax
