// What the commands print, as text or as JSON.
#pragma once

#include "cli/command.hpp"

#include <parallax/finding.hpp>
#include <parallax/timing.hpp>

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

namespace parallax::tools {

struct Figure {
    std::string name;
    std::variant<std::string, double, std::size_t, bool> value;
    /// Shown after the value in text only.
    std::string unit;
};
using Figures = std::vector<Figure>;

struct FileScores {
    std::vector<std::string> names;
    /// One for each name.
    std::vector<Figures> each;
    Figures mean;
    std::vector<std::string> unpaired;
};

Flag json_flag();

/// A row for each file and one for the mean, or a JSON object of "files", "mean" and "unpaired".
void print(const FileScores& scores, bool json);

/// A table, or one JSON object. A timing tree follows the table, or is the member "timing".
void print(const Figures& figures, bool json, const std::optional<Timing>& tree = {});
/// Tables with blank lines between them, or a JSON object whose member `name` is an array.
void print_list(const std::string& name, const std::vector<Figures>& list, bool json);
/// One object of the figures, whose last member `name` is an array.
void print_json(const Figures& figures, const std::string& name, const std::vector<Figures>& list);

/// Nested objects of "name", "ms" and "children".
std::string to_json(const Timing& tree);

/// One line on standard error each.
void print_note(const std::string& message);
void print_warning(const std::string& message);
/// Each with the flags that act on it.
void print_findings(const std::vector<Finding>& findings);

} // namespace parallax::tools
