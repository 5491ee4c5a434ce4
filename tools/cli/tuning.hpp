// Flags from a table of parameters.
#pragma once

#include "cli/command.hpp"
#include "common/parameter.hpp"
#include "common/text.hpp"

#include <parallax/preset.hpp>

#include <algorithm>

namespace parallax::tools {

inline Option preset_option() {
    return {"--preset", "NAME", "fast, balanced or best [balanced]; the flags below override it"};
}

inline Preset chosen_preset(const Arguments& arguments) {
    return arguments.value<Preset>("--preset", presets()).value_or(Preset::balanced);
}

/// `leading`, then an option for each row, whose help gives its domain and its value in `defaults`.
template <class Options>
OptionGroup tuning_options(std::string title, std::vector<Option> leading, const Parameters<Options>& table,
                           const Options& defaults) {
    for (const auto& [flag, help, domain, get, set] : table) {
        const std::optional<double> value = get(defaults);
        leading.push_back(
            {flag,
             domain.kind == Domain::Kind::real      ? "X"
             : domain.kind == Domain::Kind::integer ? "N"
                                                    : "CHOICE",
             join(help, ": ", domain.describe(), value ? " [" + domain.spell(*value) + "]" : "")});
    }
    return {std::move(title), std::move(leading)};
}

/// The library speaks of patch_size, or of "the patch size", where the user typed --patch-size.
inline std::string in_terms_of_flag(std::string message, const std::string& flag) {
    std::string name = flag.substr(2);
    std::ranges::replace(name, '-', '_');
    if (const std::size_t at = message.find(name); at != std::string::npos && name != flag.substr(2))
        return message.replace(at, name.size(), flag);
    name = "the " + name;
    std::ranges::replace(name, '_', ' ');
    return message.starts_with(name + " must") ? message.replace(0, name.size(), flag) : message;
}

/// `options` with every flag that was given, validated.
template <class Options>
Options tuned(Options options, const Parameters<Options>& table, const Arguments& arguments) {
    for (const auto& [flag, help, domain, get, set] : table)
        if (const std::optional<double> value = arguments.value<double>(flag, domain)) {
            if (!get(options))
                reject(flag, " does not apply to the chosen method: the other options leave its stage out");
            set(options, *value);
        }
    try {
        options.validate();
    } catch (const Error& error) {
        std::string message = error.what();
        for (const Parameter<Options>& row : table)
            message = in_terms_of_flag(message, row.flag);
        reject(message);
    }
    return options;
}

} // namespace parallax::tools
