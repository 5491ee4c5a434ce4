#include <parallax/flow.hpp>

#include "core/fail.hpp"
#include "imaging/pyramid.hpp"

namespace parallax {

FlowOptions::FlowOptions(Preset preset) {
    switch (preset) {
    case Preset::fast:
        finest_level = 1;
        finest_checked_level = 2;
        search_iterations = 7;
        propagation_rounds = 0;
        random_trials = 0;
        refinement_iterations = 2;
        return;
    case Preset::balanced:
        return;
    case Preset::best:
        random_trials = 3;
        fill_rounds = 5;
        fill_samples = 256;
        refinement_iterations = 9;
        return;
    }
    refuse("there is no preset with the number ", static_cast<int>(preset));
}

void FlowOptions::validate() const {
    constexpr int max_level = imaging::Pyramid::max_level;
    require_range("the finest level", finest_level, 0, 8);
    if (coarsest_level != automatic) {
        require_range("the coarsest level", coarsest_level, 0, max_level);
        if (coarsest_level < finest_level)
            refuse("the coarsest level must be at least the finest level, ", finest_level, ", not ",
                   coarsest_level);
    }
    if (finest_checked_level != never)
        require_range("the finest checked level", finest_checked_level, 0, max_level);
    if (max_motion != automatic)
        require_range("the largest motion", max_motion, 0.0F, 16384.0F);
    require_range("the patch size", patch_size, 4, 16);
    require_range("the patch stride", patch_stride, 2, 16);
    if (patch_stride > patch_size)
        refuse("the patch stride must be at most the patch size, ", patch_size, ", not ", patch_stride);
    require_range("the search iterations", search_iterations, 0, 64);
    require_range("the propagation rounds", propagation_rounds, 0, 4);
    require_range("the random trials", random_trials, 0, 32);
    require_range("the fill rounds", fill_rounds, 1, 8);
    require_range("the fill samples", fill_samples, 8, 256);
    require_range("the refinement iterations", refinement_iterations, 0, 64);
    require_range("the intensity weight", intensity_weight, 0.0F, 1000.0F);
    require_range("the gradient weight", gradient_weight, 0.0F, 1000.0F);
    require_range("the smoothness weight", smoothness_weight, 0.0F, 1000.0F);
}

} // namespace parallax
