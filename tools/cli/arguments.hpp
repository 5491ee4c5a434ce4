// What the user typed. A command turns it into typed values before it starts any work.
#pragma once

#include <parallax/options.hpp>

#include <map>
#include <optional>
#include <string>

namespace parallax::tools {

using Domain = OptionDomain;

/// A path, and for messages the flag or positional that gave it. The path is empty if none did.
struct File {
    std::string flag;
    std::string path;

    explicit operator bool() const { return !path.empty(); }
    bool is_discarded() const;
    /// `extension` is in lower case.
    bool has_extension(std::string_view extension) const;
};

/// Refuses a flag that would do nothing. `needs` completes "applies only to".
[[noreturn]] void forbid(const std::string& flag, std::string_view needs);

class Arguments {
public:
    /// By flag: "--output", or "A" for a positional. None of the lists is empty.
    explicit Arguments(std::map<std::string, std::vector<std::string>> texts) : texts_(std::move(texts)) {}

    bool has(const std::string& flag) const { return texts_.contains(flag); }
    /// All that were given.
    std::vector<std::string> flags() const;
    void set(const std::string& flag, std::string text) { texts_[flag] = {std::move(text)}; }
    /// Empty if the flag is absent.
    std::string text(const std::string& flag) const { return has(flag) ? texts_.at(flag).back() : ""; }
    File file(const std::string& flag) const { return {flag, text(flag)}; }
    /// Of a flag that takes several.
    std::vector<File> files(const std::string& flag) const;

    /// As a number or an enum; nothing if the flag is absent. Refuses a text outside the domain.
    template <class T>
    std::optional<T> value(const std::string& flag, const Domain& domain) const {
        using Number = std::conditional_t<std::is_enum_v<T>, int, T>;
        if (!has(flag))
            return std::nullopt;
        return static_cast<T>(static_cast<Number>(domain.parse(flag, text(flag))));
    }

    /// Two numbers with `separator` between them. `form` shows that in the error, as in "WxH". If `optional`,
    /// a number that is left out is that end of the domain.
    std::optional<std::pair<double, double>> pair(const std::string& flag, char separator,
                                                  std::string_view form, const Domain& domain,
                                                  bool optional = false) const;

    /// Refuses any of the flags that is given.
    void forbid(std::initializer_list<const char*> flags, std::string_view needs) const;

private:
    std::map<std::string, std::vector<std::string>> texts_;
};

} // namespace parallax::tools
