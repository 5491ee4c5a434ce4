// A pipeline's tunable parameters as a plain table, from which flags, help and panels are made.
#pragma once

#include "common/domain.hpp"

#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace parallax::tools {

template <class Options>
struct Parameter {
    std::string flag;
    std::string help;
    Domain domain;
    /// Nothing where these options have no such parameter, such as a window with no aggregation.
    std::function<std::optional<double>(const Options&)> get;
    /// Only where `get` has a value.
    std::function<void(Options&, double)> set;
};

/// Rows are applied in order, so one that chooses a stage comes before that stage's parameters.
template <class Options>
using Parameters = std::vector<Parameter<Options>>;

/// A row for a number, bool or enum. `access` is a pointer to a member, or a function of `Options&` that
/// returns a reference to the value, or a pointer that is null where it does not apply.
template <class Options, class Access>
Parameter<Options> parameter(std::string flag, std::string help, Domain domain, Access access) {
    const auto find = [access](Options& options) {
        if constexpr (std::is_pointer_v<std::invoke_result_t<Access, Options&>>)
            return std::invoke(access, options);
        else
            return &std::invoke(access, options);
    };
    using Value = std::remove_pointer_t<decltype(find(std::declval<Options&>()))>;
    using Number = std::conditional_t<std::is_enum_v<Value>, int, Value>;
    return {std::move(flag), std::move(help), std::move(domain),
            [find](Options options) {
                const Value* value = find(options);
                return value ? std::optional<double>(static_cast<Number>(*value)) : std::nullopt;
            },
            [find](Options& options, double value) {
                *find(options) = static_cast<Value>(static_cast<Number>(value));
            }};
}

/// Spelt in the order of the enum Preset.
inline Domain presets() {
    return choices({"fast", "balanced", "best"});
}

} // namespace parallax::tools
