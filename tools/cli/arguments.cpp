#include "cli/arguments.hpp"

#include "common/text.hpp"

namespace parallax::tools {

std::optional<std::pair<double, double>> Arguments::pair(const std::string& name, char separator,
                                                         std::string_view form, const Domain& domain) const {
    if (!has(name))
        return std::nullopt;
    const std::string_view both = text(name);
    const std::size_t split = both.find(separator);
    if (split == std::string_view::npos)
        refuse(name, " must be ", form, ", not '", both, "'");
    const std::string part = "each part of " + name;
    return std::pair{domain.parse(part, both.substr(0, split)), domain.parse(part, both.substr(split + 1))};
}

std::vector<std::string> Arguments::list(const std::string& name) const {
    std::vector<std::string> values;
    std::istringstream stream(has(name) ? text(name) : "");
    for (std::string value; std::getline(stream, value, '\0');)
        values.push_back(value);
    return values;
}

void Arguments::allow_only_if(bool useful, const std::string& name, std::string_view needs) const {
    if (has(name) && !useful)
        refuse(name, " applies only to ", needs);
}

} // namespace parallax::tools
