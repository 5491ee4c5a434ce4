#pragma once

#include "common/parameter.hpp"

#include <parallax/flow.hpp>

namespace parallax::tools {

/// One row for each member of FlowOptions, whose flag is the member's name with dashes.
const Parameters<FlowOptions>& flow_parameters();

} // namespace parallax::tools
