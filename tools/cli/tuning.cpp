#include "cli/tuning.hpp"

#include "common/text.hpp"

namespace parallax::tools {
namespace {

const char* value_name(Domain::Type type) {
    switch (type) {
    case Domain::Type::integer:
    case Domain::Type::odd:
        return "N";
    case Domain::Type::real:
        return "X";
    case Domain::Type::memory:
        return "SIZE";
    case Domain::Type::set:
        return "LIST";
    default:
        return "CHOICE";
    }
}

} // namespace

Flag flag_for(const OptionInfo& option, const std::optional<std::string>& usual) {
    const auto unless_empty = [](const char* lead, const std::string& text) {
        return text.empty() ? text : lead + text;
    };
    return with_words({"--" + option.key, value_name(option.domain.type),
                       join(option.help, unless_empty(", in ", option.unit), ": ", option.domain.describe(),
                            usual ? " [" + *usual + "]" : "", unless_empty("; ", option.limit),
                            unless_empty("; only for ", option.applies_to))},
                      option.domain);
}

FlagGroup saved_options_flags() {
    return {"Saved options",
            {{"--options", "FILE", "Start from saved options, which the flags above override"},
             {"--save-options", "FILE", "Write the options that were used, as JSON"}}};
}

} // namespace parallax::tools
