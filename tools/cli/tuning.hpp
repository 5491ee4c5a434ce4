// The library's options as flags. Options is FlowOptions or StereoOptions.
#pragma once

#include "cli/command.hpp"

#include <parallax/io.hpp>

namespace parallax::tools {

/// Its help has all that the row says, and `usual`, if there is one, as the default.
Flag flag_for(const OptionInfo& option, const std::optional<std::string>& usual);

/// --options and --save-options.
FlagGroup saved_options_flags();

/// A group for each of the schema's.
template <class Options>
FlagGroups option_flags(const Options& defaults) {
    FlagGroups groups;
    for (const OptionInfo& option : option_schema<Options>()) {
        if (groups.empty() || groups.back().title != option.group)
            groups.push_back({option.group});
        groups.back().flags.push_back(flag_for(option, get_option(defaults, option.key)));
    }
    return groups;
}

/// Those, with the defaults of `make_options`, and the flags for saved options.
template <class Options>
FlagGroups option_flags() {
    return option_flags(make_options<Options>({})) + saved_options_flags();
}

template <class Options>
Settings given_settings(const Arguments& arguments) {
    Settings settings;
    for (const OptionInfo& option : option_schema<Options>())
        if (const std::string flag = "--" + option.key; arguments.has(flag))
            settings[option.key] = arguments.text(flag);
    return settings;
}

/// The flags, over the file of --options if there is one.
template <class Options>
Options chosen_options(const Arguments& arguments) {
    const Settings settings = given_settings<Options>(arguments);
    return arguments.has("--options") ? io::read_options<Options>(arguments.text("--options"), settings)
                                      : make_options<Options>(settings);
}

} // namespace parallax::tools
