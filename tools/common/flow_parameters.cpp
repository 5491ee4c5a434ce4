#include "common/flow_parameters.hpp"

namespace parallax::tools {

const Parameters<FlowOptions>& flow_parameters() {
    using O = FlowOptions;
    const auto if_checked = [](int O::*member) {
        return [=](O& options) {
            return options.finest_checked_level != O::never ? &(options.*member) : nullptr;
        };
    };
    const auto if_refined = [](float O::*member) {
        return [=](O& options) { return options.refinement_iterations > 0 ? &(options.*member) : nullptr; };
    };
    static const Parameters<O> table{
        parameter<O>("--finest-level", "Last level, at 1/2^n of the resolution; tiny images lower it",
                     integers(0, 8), &O::finest_level),
        parameter<O>("--coarsest-level", "First level estimated", integers(0, 12, {{"auto", O::automatic}}),
                     &O::coarsest_level),
        parameter<O>("--finest-checked-level", "Last level with a forward-backward check",
                     integers(0, 12, {{"never", O::never}}), &O::finest_checked_level),
        parameter<O>("--max-motion", "Largest motion to look for, in pixels", reals(0, 16384, {{"auto", 0}}),
                     &O::max_motion),
        parameter<O>("--patch-size", "Side of a patch; the finest level halves it", integers(4, 16),
                     &O::patch_size),
        parameter<O>("--patch-stride", "Distance between patches, at most their size", integers(2, 16),
                     &O::patch_stride),
        parameter<O>("--search-iterations", "Gauss-Newton steps for each patch and level", integers(0, 64),
                     &O::search_iterations),
        parameter<O>("--propagation-rounds", "Rounds in which patches try their neighbours' motion",
                     integers(0, 4), &O::propagation_rounds),
        parameter<O>("--random-trials", "Random motions that a patch tries in each pass", integers(0, 32),
                     &O::random_trials),
        parameter<O>("--fill-rounds", "Repeats of propagation, check and fill", integers(1, 8),
                     if_checked(&O::fill_rounds)),
        parameter<O>("--fill-samples", "Patches that a failed one is filled from", integers(8, 256),
                     if_checked(&O::fill_samples)),
        parameter<O>("--refinement-iterations", "Rounds of variational refinement", integers(0, 64),
                     &O::refinement_iterations),
        parameter<O>("--intensity-weight", "Weight of constant intensity", reals(0, 1000),
                     if_refined(&O::intensity_weight)),
        parameter<O>("--gradient-weight", "Weight of constant gradient", reals(0, 1000),
                     if_refined(&O::gradient_weight)),
        parameter<O>("--smoothness-weight", "Weight of smooth flow", reals(0, 1000),
                     if_refined(&O::smoothness_weight)),
    };
    return table;
}

} // namespace parallax::tools
