// Saved options: {"version": 1, "task": "flow", "options": {"preset": "fast", ...}}.
#include <parallax/io.hpp>
#include <parallax/options.hpp>

#include "io/file.hpp"

#include <nlohmann/json.hpp>

#include <set>

namespace parallax::io {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format_version = 1;
constexpr std::size_t max_bytes = 1 << 16;
// Of a word in a list in the options.
constexpr int max_depth = 3;

template <class Options>
constexpr const char* task_name = std::is_same_v<Options, FlowOptions> ? "flow" : "stereo";

Json to_json(const OptionDomain& domain, const std::string& text) {
    if (domain.type == OptionDomain::Type::boolean)
        return text == "on";
    return Json::accept(text) ? Json::parse(text) : Json(text);
}

/// A list of words is their text with commas.
std::string to_text(const Json& value) {
    if (value.is_boolean())
        return value.get<bool>() ? "on" : "off";
    if (!value.is_array())
        return value.is_string() ? value.get<std::string>() : value.dump();
    std::string list;
    for (const Json& word : value)
        list.append(list.empty() ? "" : ",").append(to_text(word));
    return value.empty() ? "none" : list;
}

Json parse(std::string_view text) {
    if (text.size() > max_bytes)
        refuse("it has more than ", max_bytes, " bytes, so it holds no saved options");
    // The parser would keep the last of two equal keys without a word.
    std::set<std::pair<int, std::string>> keys;
    const auto inspect = [&](int depth, Json::parse_event_t event, const Json& parsed) {
        if (depth > max_depth)
            refuse("it is nested too deeply to hold saved options");
        if (event == Json::parse_event_t::key && !keys.emplace(depth, parsed.get<std::string>()).second)
            refuse(parsed.dump(), " is given twice");
        return true;
    };
    try {
        return Json::parse(text, inspect, true, true);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        refuse("it is not JSON in UTF-8: ", message.substr(message.find(' ') + 1));
    }
}

Settings settings_in(const Json& file, const char* task) {
    if (!file.contains("version") || !file.contains("task") || !file.contains("options") ||
        !file.at("options").is_object())
        refuse(R"(saved options are an object of "version", "task", and an object of "options")");
    if (to_text(file.at("version")) != std::to_string(format_version) && file.at("version") != format_version)
        refuse("its version is ", file.at("version").dump(), ", and this release reads version ",
               format_version);
    if (file.at("task") != task)
        refuse("its task is ", file.at("task").dump(), ", not \"", task, '"');
    for (const auto& [name, value] : file.items())
        if (name != "version" && name != "task" && name != "options")
            refuse('"', name, R"(" is outside "options")");
    Settings settings;
    for (const auto& [key, value] : file.at("options").items())
        settings[key] = to_text(value);
    return settings;
}

} // namespace

template <class Options>
void write_options(const std::filesystem::path& path, const Options& options) {
    options.validate();
    Json values;
    for (const OptionInfo& option : option_schema<Options>())
        if (const std::optional<std::string> text = get_option(options, option.key))
            values[option.key] = to_json(option.domain, *text);
    const Json file{{"version", format_version}, {"task", task_name<Options>}, {"options", values}};
    write_whole(path, file.dump(2) + '\n');
}

template <class Options>
Options read_options(const std::filesystem::path& path, const Settings& overrides) {
    const InputFile file(path);
    Settings saved;
    try {
        saved = settings_in(parse(file.bytes()), task_name<Options>);
        // A fault of the file's own is told with its name.
        make_options<Options>(saved);
    } catch (const Error& error) {
        fail_file(path, error.what());
    }
    return make_options<Options>(overrides, saved);
}

template void write_options(const std::filesystem::path&, const FlowOptions&);
template void write_options(const std::filesystem::path&, const StereoOptions&);
template FlowOptions read_options(const std::filesystem::path&, const Settings&);
template StereoOptions read_options(const std::filesystem::path&, const Settings&);

} // namespace parallax::io
