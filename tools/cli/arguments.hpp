// What the user typed.
#pragma once

#include <parallax/options.hpp>

#include <map>
#include <optional>
#include <string>

namespace parallax::tools {

using Domain = OptionDomain;

/// Texts by option name: "--output", or "A" for a positional. A switch's text is empty.
class Arguments {
public:
    explicit Arguments(std::map<std::string, std::string> texts) : texts_(std::move(texts)) {}

    bool has(const std::string& name) const { return texts_.contains(name); }
    /// Of an option that is required, or known to be there.
    const std::string& text(const std::string& name) const { return texts_.at(name); }

    /// Of an option that takes several values, whose text has a null character between them.
    std::vector<std::string> list(const std::string& name) const;

    void set(const std::string& name, std::string text) { texts_[name] = std::move(text); }
    void erase(const std::string& name) { texts_.erase(name); }

    /// As a number or an enum; nothing if the option is absent. Refuses a text outside the domain.
    template <class T>
    std::optional<T> value(const std::string& name, const Domain& domain) const {
        using Number = std::conditional_t<std::is_enum_v<T>, int, T>;
        if (!has(name))
            return std::nullopt;
        return static_cast<T>(static_cast<Number>(domain.parse(name, text(name))));
    }

    /// Two numbers with `separator` between them. `form` shows that in the error, as in "WxH".
    std::optional<std::pair<double, double>> pair(const std::string& name, char separator,
                                                  std::string_view form, const Domain& domain) const;

    /// Refuses the option if it is there although it would do nothing. `needs` says what is missing.
    void allow_only_if(bool useful, const std::string& name, std::string_view needs) const;
    void forbid(const std::string& name, std::string_view needs) const { allow_only_if(false, name, needs); }

private:
    std::map<std::string, std::string> texts_;
};

} // namespace parallax::tools
