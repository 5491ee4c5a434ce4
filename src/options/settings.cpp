// Options to and from keys, by walking the schema's rows.
#include "core/fail.hpp"
#include "options/schema.hpp"

#include <algorithm>

namespace parallax {
namespace {

using schema::Row;
using schema::schema_of;

template <class Options>
const Row<Options>& row_of(std::string_view key) {
    for (const Row<Options>& row : schema_of<Options>().rows)
        if (row.info.key == key)
            return row;
    refuse_option(key, "is no option of ", std::is_same_v<Options, FlowOptions> ? "flow" : "stereo");
}

/// Completes the option's name in a refusal; empty if its value is good.
template <class Options>
std::string complaint_about(const Row<Options>& row, const Options& options) {
    const std::optional<double> value = row.get(options);
    if (!value || (!row.bounds && schema::contains(row.info.domain, *value)))
        return {};
    const OptionDomain domain = row.domain(options);
    if (schema::contains(domain, *value))
        return {};
    return concat("must be ", schema::requirement(domain), ", not ", row.info.domain.spell(*value),
                  schema::contains(row.info.domain, *value) ? "; " + row.info.limit : "");
}

/// `inherited` settings give way to `settings`, and are dropped where they do not apply.
template <class Options>
Options with_settings(Options options, const Settings& settings, const Settings& inherited = {}) {
    for (const auto& [key, text] : settings)
        row_of<Options>(key);
    for (const Row<Options>& row : schema_of<Options>().rows) {
        const OptionInfo& info = row.info;
        if (const auto given = settings.find(info.key); given != settings.end()) {
            const double value = info.domain.parse(info.key, given->second);
            if (!row.applies(options))
                refuse_option(info.key, "applies only to ", info.applies_to);
            row.set(options, value);
        } else if (inherited.contains(info.key) && !row.is_starting_point && row.applies(options)) {
            row.set(options, info.domain.parse(info.key, inherited.at(info.key)));
        }
        if (const std::string complaint = complaint_about(row, options); !complaint.empty())
            refuse_option(info.key, complaint);
    }
    return options;
}

/// What turns `start` into `wanted`; nothing if no settings can, as from sgm to block matching.
template <class Options>
std::optional<Settings> differences(Options start, const Options& wanted) {
    Settings settings;
    for (const Row<Options>& row : schema_of<Options>().rows) {
        if (row.applies(start) != row.applies(wanted))
            return std::nullopt;
        if (const std::optional<double> value = row.get(wanted);
            value && row.applies(wanted) && value != row.get(start)) {
            row.set(start, *value);
            settings[row.info.key] = row.info.domain.spell(*value);
        }
    }
    return settings;
}

template <class Options>
Settings starting_points(Settings settings) {
    std::erase_if(settings,
                  [](const auto& setting) { return !row_of<Options>(setting.first).is_starting_point; });
    return settings;
}

} // namespace

template <class Options>
void schema::validate(const Options& options) {
    for (const Row<Options>& row : schema_of<Options>().rows)
        if (const std::string complaint = complaint_about(row, options); !complaint.empty()) {
            std::string name = "the " + row.info.key;
            std::ranges::replace(name, '-', ' ');
            throw Error(row.info.key, row.member_name.empty() ? name : row.member_name, complaint);
        }
}

template <class Options>
const std::vector<OptionInfo>& option_schema() {
    static const std::vector<OptionInfo> infos = [] {
        std::vector<OptionInfo> all(schema_of<Options>().rows.size());
        std::ranges::transform(schema_of<Options>().rows, all.begin(), &Row<Options>::info);
        return all;
    }();
    return infos;
}

template <class Options>
std::vector<OptionInfo> option_schema(const Options& options) {
    std::vector<OptionInfo> infos;
    for (const Row<Options>& row : schema_of<Options>().rows)
        if (row.applies(options))
            infos.emplace_back(row.info).domain = row.domain(options);
    return infos;
}

template <class Options>
Options make_options(const Settings& settings) {
    return with_settings(schema_of<Options>().defaults, settings);
}

template <class Options>
Options make_options(const Settings& settings, const Options& base) {
    if (starting_points<Options>(settings).empty())
        return with_settings(base, settings);
    return with_settings(schema_of<Options>().defaults, settings, settings_of(base));
}

template <class Options>
Options make_options(const Settings& settings, const Settings& base) {
    const auto options = make_options<Options>(base);
    if (starting_points<Options>(settings).empty())
        return with_settings(options, settings);
    const auto start = make_options<Options>(starting_points<Options>(base));
    return with_settings(schema_of<Options>().defaults, settings, differences(start, options).value());
}

template <class Options>
std::optional<std::string> get_option(const Options& options, std::string_view key) {
    const Row<Options>& row = row_of<Options>(key);
    if (row.is_starting_point)
        if (const Settings settings = settings_of(options); settings.contains(key))
            return settings.find(key)->second;
    const std::optional<double> value = row.get(options);
    return value && row.applies(options) ? std::optional(row.info.domain.spell(*value)) : std::nullopt;
}

template <class Options>
Settings settings_of(const Options& options) {
    Settings fewest;
    for (const Row<Options>& row : schema_of<Options>().rows) {
        if (!row.is_starting_point)
            continue;
        for (const auto& [word, value] : row.info.domain.words) {
            Options start = schema_of<Options>().defaults;
            row.set(start, value);
            if (std::optional<Settings> settings = differences(start, options)) {
                settings->emplace(row.info.key, word);
                if (fewest.empty() || settings->size() < fewest.size())
                    fewest = std::move(*settings);
            }
        }
    }
    return fewest;
}

template void schema::validate(const FlowOptions&);
template const std::vector<OptionInfo>& option_schema<FlowOptions>();
template std::vector<OptionInfo> option_schema(const FlowOptions&);
template FlowOptions make_options(const Settings&);
template FlowOptions make_options(const Settings&, const FlowOptions&);
template FlowOptions make_options(const Settings&, const Settings&);
template std::optional<std::string> get_option(const FlowOptions&, std::string_view);
template Settings settings_of(const FlowOptions&);

template void schema::validate(const StereoOptions&);
template const std::vector<OptionInfo>& option_schema<StereoOptions>();
template std::vector<OptionInfo> option_schema(const StereoOptions&);
template StereoOptions make_options(const Settings&);
template StereoOptions make_options(const Settings&, const StereoOptions&);
template StereoOptions make_options(const Settings&, const Settings&);
template std::optional<std::string> get_option(const StereoOptions&, std::string_view);
template Settings settings_of(const StereoOptions&);

} // namespace parallax
