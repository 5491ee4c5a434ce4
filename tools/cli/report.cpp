#include "cli/report.hpp"

#include <nlohmann/json.hpp>
#include <unistd.h>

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

} // namespace

Flag json_flag() {
    return {"--json", "", "Print JSON"};
}

void print(const Arguments& arguments, const Figures& figures, const Timing* tree) {
    if (arguments.has("--json")) {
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

void print_list(const Arguments& arguments, const std::string& name, const std::vector<Figures>& list) {
    if (arguments.has("--json")) {
        Json object;
        for (const Figures& figures : list)
            object[name].push_back(as_json(figures));
        std::cout << object.dump() << '\n';
        return;
    }
    for (const Figures& figures : list) {
        std::cout << (&figures == &list.front() ? "" : "\n");
        print_table(figures);
    }
}

std::string to_json(const Timing& tree) {
    return as_json(tree).dump(2) + '\n';
}

void print_note(std::string message) {
    std::replace(message.begin(), message.end(), '\n', ' ');
    // In one piece, since threads share the stream; and over the progress bar, if there is one.
    std::cerr << (isatty(STDERR_FILENO) ? "\r\x1b[Kparallax: " : "parallax: ") + message + '\n';
}

void print_error(const std::string& message) {
    print_note(message);
}

void print_warning(const std::string& message) {
    print_error("warning: " + message);
}

} // namespace parallax::tools
