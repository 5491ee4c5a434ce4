#include "cli/report.hpp"

#include "common/text.hpp"
#include "os/program.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>

namespace parallax::tools {
namespace {

using Json = nlohmann::ordered_json;

Json as_json(const Timing& node) {
    Json children = Json::array();
    for (const Timing& child : node.children)
        children.push_back(as_json(child));
    return {{"name", node.name}, {"ms", node.milliseconds}, {"children", children}};
}

Json as_json(const Figures& figures) {
    Json object;
    for (const Figure& figure : figures)
        std::visit([&](const auto& value) { object[figure.name] = value; }, figure.value);
    return object;
}

void print_table(const Figures& figures) {
    std::size_t width = 0;
    for (const Figure& figure : figures)
        width = std::max(width, figure.name.size());
    for (const auto& [name, value, unit] : figures) {
        std::cout << name << std::string(width + 2 - name.size(), ' ');
        std::visit(
            [](const auto& shown) {
                std::cout << std::boolalpha << std::fixed << std::setprecision(3) << shown;
            },
            value);
        std::cout << (unit.empty() ? "" : " ") << unit << '\n';
    }
}

std::string advice_on(const Finding& finding) {
    if (finding.code == Finding::Code::repeated && finding.warning)
        return "; --replace-repeats puts motion in place of each repeat";
    const auto number = [&](const char* name) { return std::llround(finding.numbers.at(name)); };
    const auto range_flags = [&] {
        return join(number("minimum") != 0 ? join("--min-disparity ", number("minimum"), ' ') : "",
                    "--disparities ", number("count"));
    };
    switch (finding.code) {
    case Finding::Code::range_found:
        return join(" (", range_flags(), ')');
    case Finding::Code::out_of_range:
        return "; try " + range_flags();
    case Finding::Code::already_rectified:
        return "; --rectified says so";
    case Finding::Code::low_memory:
        return join(" (--memory-limit ", number("memory_limit") >> 20, ')');
    case Finding::Code::sparse:
        return finding.warning ? "; see --speckle-area" : "";
    case Finding::Code::clipped:
        return "; a clip keeps the white of its first two frames, and 16-bit numbered pictures lose nothing";
    default:
        return "";
    }
}

} // namespace

Flag json_flag() {
    return {"--json", "", "Print JSON"};
}

void print(const Figures& figures, bool json, const std::optional<Timing>& tree) {
    if (json) {
        Json object = as_json(figures);
        if (tree)
            object["timing"] = as_json(*tree);
        std::cout << object.dump() << '\n';
        return;
    }
    print_table(figures);
    if (tree)
        std::cout << '\n' << to_string(*tree);
}

void print(const FileScores& scores, bool json) {
    if (json) {
        Json object{{"files", Json::array()}, {"mean", as_json(scores.mean)}, {"unpaired", scores.unpaired}};
        for (std::size_t i = 0; i < scores.names.size(); ++i)
            object["files"].emplace_back(Json{{"name", scores.names[i]}}).update(as_json(scores.each[i]));
        // A file's name need not be UTF-8.
        std::cout << object.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
        return;
    }
    constexpr int column = 12;
    const auto width = static_cast<int>(
        std::max<std::size_t>(std::ranges::max(scores.names, {}, &std::string::size).size(), 4));
    const auto print_row = [&](const std::string& name, const Figures& figures) {
        std::cout << std::left << std::setw(width) << name << std::right << std::fixed
                  << std::setprecision(3);
        for (const Figure& figure : figures)
            std::visit([](const auto& value) { std::cout << ' ' << std::setw(column) << value; },
                       figure.value);
        std::cout << '\n';
    };
    Figures headings = scores.mean;
    for (Figure& heading : headings)
        heading.value = heading.name;
    print_row("file", headings);
    for (std::size_t i = 0; i < scores.names.size(); ++i)
        print_row(scores.names[i], scores.each[i]);
    print_row("mean", scores.mean);
}

void print_list(const std::string& name, const std::vector<Figures>& list, bool json) {
    if (json) {
        print_json({}, name, list);
        return;
    }
    for (const Figures& figures : list) {
        std::cout << (&figures == &list.front() ? "" : "\n");
        print_table(figures);
    }
}

void print_json(const Figures& figures, const std::string& name, const std::vector<Figures>& list) {
    Json object = as_json(figures);
    for (const Figures& item : list)
        object[name].push_back(as_json(item));
    std::cout << object.dump() << '\n';
}

std::string to_json(const Timing& tree) {
    return as_json(tree).dump(2) + '\n';
}

void print_note(const std::string& message) {
    std::string line = message;
    std::ranges::replace(line, '\n', ' ');
    // In one piece, since threads share the stream; and over the progress bar, if there is one.
    std::cerr << (os::is_terminal(os::Stream::error) ? "\r\x1b[Kparallax: " : "parallax: ") + line + '\n';
}

void print_warning(const std::string& message) {
    print_note("warning: " + message);
}

void print_findings(const std::vector<Finding>& findings) {
    for (const Finding& finding : findings)
        (finding.warning ? print_warning : print_note)(finding.text + advice_on(finding));
}

} // namespace parallax::tools
