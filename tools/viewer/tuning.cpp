#include "viewer/tuning.hpp"

#include <parallax/io.hpp>

namespace parallax::tools {

std::vector<Control> controls_of(const AnyOptions& options) {
    return std::visit(
        [](const auto& chosen) {
            std::vector<Control> controls;
            for (const OptionInfo& option : option_schema(chosen))
                controls.push_back(
                    {option, option.domain.parse(option.key, get_option(chosen, option.key).value())});
            return controls;
        },
        options);
}

AnyOptions changed(const AnyOptions& options, const OptionInfo& option, double value) {
    Settings settings{{option.key, option.domain.spell(value)}};
    return std::visit(
        [&]<class Options>(const Options& before) -> AnyOptions {
            if (option.key != "preset" && option.key != "method")
                return make_options(settings, before);
            for (const auto& [key, text] : settings_of(before))
                if (key == "disparities" || key == "min-disparity" || key == "memory-limit")
                    settings[key] = text;
            return make_options<Options>(settings);
        },
        options);
}

std::vector<std::string> flags_of(const AnyOptions& options) {
    return std::visit(
        []<class Options>(const Options& chosen) {
            const Settings settings = settings_of(chosen);
            std::vector<std::string> flags;
            for (const OptionInfo& option : option_schema<Options>())
                if (settings.contains(option.key))
                    flags.insert(flags.end(), {"--" + option.key, settings.at(option.key)});
            return flags;
        },
        options);
}

void write_options(const std::filesystem::path& path, const AnyOptions& options) {
    std::visit([&](const auto& chosen) { io::write_options(path, chosen); }, options);
}

} // namespace parallax::tools
