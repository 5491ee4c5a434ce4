// A pipeline with its settings, as the viewer sees either kind.
#pragma once

#include "cli/arguments.hpp"
#include "common/parameter.hpp"

#include <parallax/device.hpp>

#include <memory>

namespace parallax::tools {

using Words = std::vector<std::string>;

/// One setting in the panel. After setting one, ask for the controls anew before setting another.
struct Control {
    std::string flag;
    std::string help;
    Domain domain;
    double value;
    std::function<void(double)> set;
};

struct ControlGroup {
    std::string title;
    std::vector<Control> controls;
};

class Estimator {
public:
    virtual ~Estimator() = default;

    /// Those that apply now. They borrow the estimator.
    virtual std::vector<ControlGroup> controls() = 0;
    /// Throws if the settings do not go together. Returns the flags that make `parallax` do the same.
    virtual Words run(TextureView first, TextureView second, TextureView result, TextureView confidence) = 0;
};

std::unique_ptr<Estimator> make_flow_estimator(Device& device, const Arguments& arguments);
std::unique_ptr<Estimator> make_stereo_estimator(Device& device, const Arguments& arguments);

/// A control for each row that applies to `options`, which they borrow.
template <class Options>
std::vector<Control> controls_for(const Parameters<Options>& table, Options& options) {
    std::vector<Control> controls;
    for (const Parameter<Options>& row : table)
        if (const std::optional<double> value = row.get(options))
            controls.push_back({row.flag, row.help, row.domain, *value,
                                [&row, &options](double chosen) { row.set(options, chosen); }});
    return controls;
}

/// Adds a flag for each row in which `wanted` differs from `options`, and applies it as the command line
/// would. Running with the outcome, rather than with `wanted`, is what makes the flags exact.
template <class Options>
void replay(const Parameters<Options>& table, const Options& wanted, Options& options, Words& flags) {
    for (const Parameter<Options>& row : table)
        if (const std::optional<double> value = row.get(wanted); value && value != row.get(options)) {
            row.set(options, *value);
            flags.insert(flags.end(), {row.flag, row.domain.spell(*value)});
        }
}

} // namespace parallax::tools
