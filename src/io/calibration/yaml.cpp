// YAML as OpenCV, ROS and Kalibr write it, and as people edit it afterwards.
#include "io/calibration/syntax.hpp"

#include <yaml-cpp/yaml.h>

namespace parallax::io {
namespace {

// An alias costs a few bytes and can stand for all of the file. A calibration has a use for a few.
constexpr std::size_t max_aliases = 64;

/// OpenCV 5 gives a one-dimensional array "sizes" in place of rows and columns.
bool is_matrix_member(std::string_view key) {
    return key == "rows" || key == "cols" || key == "sizes" || key == "dt" || key == "data";
}

/// Blanks what is indented under a key that opens neither a matrix nor a list of numbers, so that the width
/// of a chessboard, say, is not taken for the pictures'.
Lines without_other_mappings(Lines lines) {
    const auto indent = [&](std::size_t i) { return lines[i].find_first_not_of(spaces); };
    for (std::size_t parent = 0; parent < lines.size(); ++parent) {
        const auto [name, value] = split_at(lines[parent], ':');
        if (is_blank(lines[parent]) || name.empty() || is_matrix_member(name) || !is_blank(value))
            continue;
        bool is_other = false;
        std::size_t end = parent + 1;
        while (end < lines.size() && is_blank(lines[end]))
            ++end;
        // A stray space does not make a child, so a line must be nearer in depth to the first one.
        const auto is_child = [&, first = end](std::size_t i) {
            return indent(i) > indent(parent) && 2 * indent(i) > indent(parent) + indent(first);
        };
        for (; end < lines.size() && (is_blank(lines[end]) || is_child(end)); ++end) {
            if (is_other || is_blank(lines[end]))
                continue;
            const std::string_view key = split_at(lines[end], ':').first;
            if (key.empty() || key == "data")
                break;
            is_other = !is_matrix_member(key);
        }
        for (; is_other && parent + 1 < end; ++parent)
            lines[parent + 1] = {};
    }
    return lines;
}

/// With nothing nested but matrices, a line's key says how deep it is, whatever stray spaces it has.
/// OpenCV's "%YAML:1.0" is not YAML, and goes. Every line keeps its number.
std::string reindented(const Lines& lines) {
    std::string text;
    for (const std::string_view indented : without_other_mappings(lines)) {
        const std::string_view line = trimmed(indented);
        const auto [key, value] = split_at(line, ':');
        if (line.starts_with('%') || line.starts_with('#') || line == "---" || line == "...")
            text += '\n';
        else if (key.empty() || key.starts_with('-'))
            text.append("    ").append(line) += '\n';
        else
            text.append(is_matrix_member(key) ? "  " : "").append(key).append(": ").append(value) += '\n';
    }
    return text;
}

void require_few_aliases(const std::string& name, std::string_view text) {
    std::size_t aliases = 0;
    for (std::size_t at = 1; at + 1 < text.size(); ++at)
        if (text[at] == '*' && text[at - 1] != '*' && text[at + 1] != '*' && ++aliases > max_aliases)
            fail(Error::Kind::file, name, ": not a calibration, which has at most ", max_aliases,
                 " YAML aliases");
}

std::string word_of(const YAML::Node& node) {
    const std::string& word = node.Scalar();
    return word.size() > max_word_length ? word.substr(0, max_word_length) + "..." : word;
}

/// Of a scalar, a list, a list of rows or a matrix. Every branch ends in a word, so their limit bounds the
/// work.
void collect_words(const YAML::Node& node, std::vector<std::string>& words, int depth = 0) {
    constexpr int deepest = 3;
    if (words.size() >= max_words)
        return;
    if (depth < deepest && node.IsSequence() && (node.size() > 0 || depth == 0)) {
        for (std::size_t i = 0; i < std::min(node.size(), max_words); ++i)
            collect_words(node[i], words, depth + 1);
    } else if (depth == 0 && node.IsMap() && node["data"]) {
        collect_words(node["data"], words, depth + 1);
    } else {
        words.push_back(word_of(node));
    }
}

} // namespace

std::vector<Entry> yaml_entries(const std::string& name, const Lines& lines) try {
    const std::string text = reindented(lines);
    require_few_aliases(name, text);
    const YAML::Node root = YAML::Load(text);
    std::vector<Entry> entries;
    if (!root.IsMap())
        return entries;
    for (const auto& member : root) {
        const auto add = [&](const auto& pair) {
            entries.push_back({word_of(member.first), {}, place_of(name, pair.first.Mark().line)});
            collect_words(pair.second, entries.back().words);
        };
        add(member);
        if (!member.second.IsMap())
            continue;
        // Further data counts as a second entry, which `find` refuses if it differs.
        std::size_t seen = 0;
        for (const auto& part : member.second)
            if (part.first.Scalar() == "data" && ++seen > 1 && seen <= max_words)
                add(part);
    }
    return entries;
} catch (const YAML::Exception& error) {
    refuse_layout(place_of(name, std::max(error.mark.line, 0)),
                  concat(", or not valid YAML (", error.msg, ')'));
}

} // namespace parallax::io
