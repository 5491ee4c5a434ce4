// The options that are being tried, of either kind, as the panel sees them.
#pragma once

#include <parallax/options.hpp>

#include <filesystem>
#include <variant>

namespace parallax::tools {

using AnyOptions = std::variant<FlowOptions, StereoOptions>;

/// One setting in the panel.
struct Control {
    OptionInfo option;
    double value = 0;
};

/// Those that apply now.
std::vector<Control> controls_of(const AnyOptions& options);
/// Throws if the value does not go with the others. A preset or a method resets all but the range and memory.
AnyOptions changed(const AnyOptions& options, const OptionInfo& option, double value);
/// What makes `parallax` use these options.
std::vector<std::string> flags_of(const AnyOptions& options);
void write_options(const std::filesystem::path& path, const AnyOptions& options);

} // namespace parallax::tools
