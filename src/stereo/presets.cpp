// The presets and methods. Each is one parameter set for all scenes.
#include "core/fail.hpp"

#include <parallax/stereo.hpp>

namespace parallax {

StereoOptions::StereoOptions(Preset preset)
    : matcher(VolumeMatcher{.optimiser = SemiGlobalMatching()}), refinement{ConsistencyCheck(),
                                                                            SpeckleRemoval(), OcclusionFill(),
                                                                            WeightedMedian()} {
    switch (preset) {
    case Preset::balanced:
        return;
    case Preset::fast:
        matcher = VolumeMatcher{.optimiser = SemiGlobalMatching{{0.2F, 1.5F, 15}}, .stride = 2};
        refinement.speckle->area = 30;
        refinement.median->window = 5;
        return;
    }
    refuse("there is no preset number ", static_cast<int>(preset));
}

StereoOptions::StereoOptions(StereoMethod method) : StereoOptions(Preset::balanced) {
    switch (method) {
    case StereoMethod::sgm:
        return;
    case StereoMethod::bm:
        matcher = BlockMatcher();
        selection.uniqueness = 0.15F;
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
