// From flags to FlowOptions, for every command that finds flow.
#pragma once

#include "cli/tuning.hpp"
#include "common/flow_parameters.hpp"

namespace parallax::tools {

inline OptionGroup flow_options() {
    return tuning_options("Flow", {preset_option()}, flow_parameters(), FlowOptions());
}

inline FlowOptions chosen_flow_options(const Arguments& arguments) {
    return tuned(FlowOptions(chosen_preset(arguments)), flow_parameters(), arguments);
}

} // namespace parallax::tools
