#pragma once

#include "common/parameter.hpp"

#include <parallax/stereo.hpp>

namespace parallax::tools {

/// The bounds of DisparityRange.
inline constexpr int max_disparities = 2048;
inline Domain first_disparities() {
    return integers(-16384, 16384);
}

/// Spelt in the order of the enum StereoMethod.
Domain stereo_methods();

/// The matcher's stages and their parameters, and selection. The range and the memory limit have no row.
const Parameters<StereoOptions>& matcher_parameters();

/// A row of 0 or 1 for each refinement, whose flag is its word in --refine.
const Parameters<StereoOptions>& refinement_switches();

/// The parameters of the refinements that are switched on.
const Parameters<StereoOptions>& refinement_parameters();

} // namespace parallax::tools
