// The rows behind options.hpp. Each options struct has its own in the options.cpp of its folder.
#pragma once

#include "options/domain.hpp"

#include <functional>
#include <type_traits>
#include <utility>

namespace parallax::schema {

template <class Options>
struct Row {
    OptionInfo info;
    /// Nothing where the options have no such member, such as a window with no aggregation.
    std::function<std::optional<double>(const Options&)> get;
    /// Only where `get` has a value.
    std::function<void(Options&, double)> set;
    /// Whether the member has any effect; null if it always has.
    bool (*is_used)(const Options&) = nullptr;
    /// From the rows before this one; null if they have no say.
    Bounds (*bounds)(const Options&) = nullptr;
    /// A preset or a method, which replaces all options. Its `get` gives the default.
    bool is_starting_point = false;
    /// What validate() calls the member, where that is not "the" and the words of its key.
    std::string member_name;

    bool applies(const Options& options) const { return get(options) && (!is_used || is_used(options)); }
    OptionDomain domain(const Options& options) const {
        return bounds ? narrowed(info.domain, bounds(options)) : info.domain;
    }

    Row in(const char* unit) && {
        info.unit = unit;
        return std::move(*this);
    }
    /// Without a test, it applies wherever `get` has a value.
    Row only_for(const char* what, bool (*test)(const Options&) = nullptr) && {
        info.applies_to = what;
        is_used = test;
        return std::move(*this);
    }
    Row limited(std::string how, Bounds (*limit)(const Options&)) && {
        info.limit = std::move(how);
        bounds = limit;
        return std::move(*this);
    }
    Row called(const char* name) && {
        member_name = name;
        return std::move(*this);
    }
};

template <class Options>
struct Schema {
    /// What no settings make.
    Options defaults;
    std::vector<Row<Options>> rows;
    /// Of the rows that are added next.
    std::string group;

    void add(Row<Options> row) { rows.emplace_back(std::move(row)).info.group = group; }
};

template <class Options>
const Schema<Options>& schema_of();
template <>
const Schema<FlowOptions>& schema_of();
template <>
const Schema<StereoOptions>& schema_of();

/// A row for a number, bool or enum. `find` gives a pointer to it, which is null where there is none.
template <class Options, class Value>
Row<Options> row_for(OptionInfo info, std::function<Value*(Options&)> find) {
    using Number = std::conditional_t<std::is_enum_v<Value>, int, Value>;
    return {std::move(info),
            [find](Options options) {
                const Value* value = find(options);
                return value ? std::optional<double>(static_cast<Number>(*value)) : std::nullopt;
            },
            [find](Options& options, double value) {
                *find(options) = static_cast<Value>(static_cast<Number>(value));
            }};
}

template <class Options, class Choice>
Row<Options> starting_point(const OptionInfo& info, Choice usual, void (*start)(Options&, Choice)) {
    return {.info = info,
            .get = [=](const Options&) { return static_cast<int>(usual); },
            .set = [=](Options& options, double value) { start(options, Choice{static_cast<int>(value)}); },
            .is_starting_point = true};
}

template <class Options>
Row<Options> preset_row(void (*start)(Options&, Preset),
                        const std::vector<std::string>& names = {"fast", "balanced", "best"}) {
    return starting_point(
        {"preset", "Speed against accuracy, which the other options override", OptionDomain::choices(names)},
        Preset::balanced, start);
}

/// Refuses the first member that is outside its row's domain.
template <class Options>
void validate(const Options& options);

} // namespace parallax::schema
