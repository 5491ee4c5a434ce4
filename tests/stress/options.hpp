// Random valid options. They must stay where they are, since the dice's mistakes refer to them.
#pragma once

#include "stress/dice.hpp"

#include <parallax/flow.hpp>
#include <parallax/stereo.hpp>

namespace parallax::test {

/// Each returns a rough count of the operations that a pixel then takes.
double draw_options(Dice& dice, FlowOptions& options);
double draw_options(Dice& dice, StereoOptions& options);
double draw_refinement(Dice& dice, StereoOptions& options);

void draw_range(Dice& dice, DisparityRange& range);

} // namespace parallax::test
